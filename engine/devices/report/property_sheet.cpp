#include "engine/devices/report/property_sheet.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "engine/devices/properties/property_table.h"
#include "engine/devices/properties/spelling.h"
#include "engine/text/units.h"

namespace clscope {
namespace {

using Devices = std::span<const ReportedDevice>;
using Entries = std::vector<std::pair<std::string, std::string>>;

std::string version_text(std::uint64_t packed) {
  return fmt::format("{}.{}.{}", packed >> 22U, packed >> 12U & 0x3FFU, packed & 0xFFFU);
}

std::string number_text(const PropertySpec& spec, std::uint64_t value) {
  // Intel packs its architecture's version in fields of its own.
  if (spec.name == "CL_DEVICE_IP_VERSION_INTEL")
    return fmt::format("{}.{}.{}", value >> 22U, value >> 14U & 0xFFU, value & 0x3FU);
  switch (spec.kind) {
    case PropertyKind::Bytes:
      return format_bytes(value);
    case PropertyKind::Bits:
      return format_count(value, "bit");
    case PropertyKind::Pixels:
      return format_count(value, "pixel");
    case PropertyKind::Megahertz:
      return format_count(value) + " MHz";
    case PropertyKind::Nanoseconds:
      return format_count(value) + " ns";
    case PropertyKind::Hex:
      return spelling::hex(value);
    case PropertyKind::Version:
      return version_text(value);
    default:
      return format_count(value);
  }
}

std::vector<std::string_view> symbol_labels(const PropertySpec& spec, std::string_view value) {
  std::vector<std::string_view> words = spelling::pieces(value, "|");
  for (std::string_view& word : words) {
    const auto symbol = std::ranges::find(spec.symbols, word, &Symbol::name);
    if (symbol != spec.symbols.end()) word = symbol->label;
  }
  return words;
}

// A bit field with more flags than this can outgrow its cell, so they get rows too.
constexpr std::size_t kFewFlags = 5;

// The names in a list, each with its version or with "yes".
Entries entries_of(const PropertySpec* spec, const Property* property) {
  Entries entries;
  if (spec == nullptr || property == nullptr || property->failed) return entries;
  if (spec->kind == PropertyKind::Words || spec->kind == PropertyKind::Strings) {
    for (const std::string_view word : spelling::pieces(property->value, " ;"))
      entries.emplace_back(word, "yes");
  } else if (spec->kind == PropertyKind::FlagSets) {
    for (const std::string_view set : spelling::pieces(property->value, ";")) {
      entries.emplace_back(fmt::format("type {}", entries.size()),
                           set == "0" ? "none" : fmt::to_string(fmt::join(symbol_labels(*spec, set), ", ")));
    }
  } else if ((spec->kind == PropertyKind::Flags && spec->symbols.size() > kFewFlags) ||
             spec->name == "CL_DEVICE_SPIRV_CAPABILITIES_KHR") {
    for (const std::string_view label : symbol_labels(*spec, property->value))
      entries.emplace_back(label, "yes");
  } else if (spec->kind == PropertyKind::NamedVersions) {
    std::string name;
    for (const std::string_view word : spelling::pieces(property->value)) {
      const std::size_t colon = word.rfind(':');
      name += word.substr(0, colon);
      if (colon == std::string_view::npos) {
        name += ' ';
      } else {
        entries.emplace_back(std::exchange(name, {}),
                             version_text(spelling::whole_number(word.substr(colon + 1)).value_or(0)));
      }
    }
  }
  return entries;
}

void mark_difference(SheetRow& row) {
  const auto unlike_first = [&](const SheetCell& cell) {
    return cell.raw != row.cells[0].raw || cell.text != row.cells[0].text;
  };
  // Lists differ by their entries, not by the order of those.
  const bool all_are_lists = !row.children.empty() && std::ranges::none_of(row.cells, &SheetCell::failed);
  row.differs = std::ranges::any_of(row.children, &SheetRow::differs) ||
                (!all_are_lists && std::ranges::any_of(row.cells, unlike_first));
}

// A row that no device has is left out. `gap` is for the cells of those that do not.
void add_row(SheetRow& parent, SheetRow row, std::string_view gap = "not reported") {
  if (row.children.empty() && std::ranges::all_of(row.cells, &std::string::empty, &SheetCell::text)) return;
  for (SheetCell& cell : row.cells) {
    if (cell.text.empty()) cell.text = gap;
  }
  mark_difference(row);
  parent.children.push_back(std::move(row));
}

// A driver is not asked about an extension that it does not list, so that gap in a report is a plain no.
bool lacks_its_extension(const PropertySpec* spec, const DeviceInfo& device) {
  if (spec == nullptr || spec->of_platform() || device.extensions.empty()) return false;
  const std::vector<std::string_view> needs = spelling::pieces(spec->needs, "? ");
  return !needs.empty() && std::ranges::all_of(needs, [&](std::string_view need) {
    return need.starts_with("cl_") && !device.has_extension(need);
  });
}

void add_property(SheetRow& group, Devices devices, const std::string& name) {
  const PropertySpec* spec = find_property_spec(name);
  SheetRow row =
      spec != nullptr ? SheetRow{std::string(spec->label), name, std::string(spec->meaning)} : SheetRow{name};
  std::map<std::string, std::vector<SheetCell>> entries;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    const Property* property = devices[i].info.property(name);
    row.cells.push_back(property == nullptr
                            ? SheetCell()
                            : SheetCell{human_value(*property), property->value, property->failed});
    for (const auto& [entry, value] : entries_of(spec, property)) {
      std::string& text = entries.try_emplace(entry, devices.size()).first->second[i].text;
      if (text != value) text += (text.empty() ? "" : ", ") + value;
    }
  }
  if (std::ranges::all_of(row.cells, &std::string::empty, &SheetCell::text)) return;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    if (row.cells[i].text.empty() && lacks_its_extension(spec, devices[i].info))
      row.cells[i].text = "not supported";
    if (row.cells[i].text.empty() || row.cells[i].failed) continue;
    for (auto& [entry, cells] : entries) {
      if (cells[i].text.empty()) cells[i].text = "no";
    }
  }
  for (auto& [entry, cells] : entries) add_row(row, {.label = entry, .cells = std::move(cells)});
  add_row(group, std::move(row));
}

void add_derived(SheetRow& group, Devices devices, std::string_view label, std::string_view meaning,
                 const std::function<std::string(const ReportedDevice&)>& text_of,
                 std::string_view gap = "not reported") {
  SheetRow row{.label = std::string(label), .meaning = std::string(meaning)};
  for (const ReportedDevice& device : devices) row.cells.push_back({text_of(device)});
  add_row(group, std::move(row), gap);
}

SheetRow summary_of(Devices devices) {
  SheetRow group{"Summary"};
  add_derived(group, devices, "Will it run?", "Of the launch or capture that was held against the devices.",
              [](const ReportedDevice& device) {
                if (!device.fit || device.fit->reasons().empty()) return std::string(device.fit ? "yes" : "");
                return fmt::format("{}: {}", device.fit->word(), fmt::join(device.fit->reasons(), " "));
              });
  add_derived(group, devices, "Estimated peak", "Single-precision speed in theory, not measured.",
              [](const ReportedDevice& device) {
                const std::optional<double> gflops = device.info.estimated_gflops;
                return gflops ? quantity_text(Quantity::Fp32, *gflops) : "unknown";
              });
  add_derived(group, devices, "Estimated as", "Each lane does a multiply and an add in a cycle.",
              [](const ReportedDevice& device) {
                return device.info.estimate_basis.substr(0, device.info.estimate_basis.find(" ("));
              });
  add_derived(group, devices, "Driver library", "The file that the ICD loader opens.",
              [](const ReportedDevice& device) { return spelling::cleaned(device.info.address.library); });
  add_derived(
      group, devices, "Remark", "Where the device comes from, or why it cannot be used.",
      [](const ReportedDevice& device) { return device_remark(device.info); }, "none");
  // These two would set every report apart from the device that it was made of.
  if (std::ranges::any_of(devices, [](const auto& device) { return !device.info.imported_from.empty(); })) {
    for (SheetRow& row : group.children)
      row.differs &= row.label != "Driver library" && row.label != "Remark";
  }
  for (const QuantityNames& names : kQuantities) {
    add_derived(
        group, devices, names.label, "The measured median.",
        [&](const ReportedDevice& device) {
          const Figure* figure = headline(device.measurements, names.quantity);
          return figure == nullptr ? "" : quantity_text(names.quantity, figure->median);
        },
        "not measured");
  }
  return group;
}

// What people call a thing, for each part of an OpenCL name.
constexpr std::pair<std::string_view, std::string_view> kOtherWords[] = {{"_HALF", "fp16"},
                                                                         {"_SINGLE_FP", "fp32 float"},
                                                                         {"_FLOAT", "fp32"},
                                                                         {"_DOUBLE", "fp64"},
                                                                         {"_WARP_", "sub-group"},
                                                                         {"_WAVEFRONT_", "sub-group"},
                                                                         {"_LOCAL_MEM", "shared memory LDS"}};

std::string searched_text(const SheetRow& row) {
  std::string text = row.label + "\n" + row.name + "\n" + row.meaning;
  for (const SheetCell& cell : row.cells)
    text += "\n" + cell.text + "\n" + (row.children.empty() ? cell.raw : "");
  for (const auto& [part, words] : kOtherWords) {
    if (row.name.find(part) != std::string::npos) (text += '\n') += words;
  }
  std::string joined = text;
  std::erase_if(joined, [](char letter) { return letter == '-' || letter == '_'; });
  return text + "\n" + joined;
}

bool holds(const std::string& text, std::string word) {
  if (spelling::contains_ignoring_case(text, word)) return true;
  return std::erase(word, '-') > 0 && !word.empty() && spelling::contains_ignoring_case(text, word);
}

std::vector<SheetRow> keep_matching(const std::vector<SheetRow>& rows,
                                    const std::vector<std::string_view>& words, bool differences_only) {
  std::vector<SheetRow> kept;
  for (const SheetRow& row : rows) {
    if (differences_only && !row.differs) continue;
    const std::string text = words.empty() ? "" : searched_text(row);
    std::vector<std::string_view> missing = words;
    std::erase_if(missing, [&](std::string_view word) { return holds(text, std::string(word)); });
    SheetRow copy{row.label, row.name,    row.meaning,
                  row.cells, row.differs, keep_matching(row.children, missing, differences_only)};
    if (missing.empty() || !copy.children.empty()) kept.push_back(std::move(copy));
  }
  return kept;
}

}  // namespace

std::string human_value(const Property& property) {
  if (property.failed) return "query failed: " + property.value;
  if (property.value.empty()) return "none";
  if (property.value == "CL_TRUE" || property.value == "CL_FALSE")
    return property.value == "CL_TRUE" ? "yes" : "no";
  const PropertySpec* spec = find_property_spec(property.name);
  if (spec == nullptr) return property.value;
  if (const auto number = spelling::whole_number(property.value); number && spec->is_number())
    return number_text(*spec, *number);
  if (!spec->symbols.empty() && spec->kind != PropertyKind::FlagSets)
    return fmt::to_string(fmt::join(symbol_labels(*spec, property.value), ", "));
  if (const Entries entries = entries_of(spec, &property); !entries.empty())
    return fmt::format("{} listed", entries.size());
  if (spec->name == "CL_DEVICE_MAX_WORK_ITEM_SIZES")
    return fmt::to_string(fmt::join(spelling::pieces(property.value), " × "));
  return property.value;
}

std::vector<std::string> device_titles(Devices devices) {
  std::vector<std::string> titles;
  for (const ReportedDevice& device : devices) {
    const auto namesakes = std::ranges::count(devices, device.info.name,
                                              [](const ReportedDevice& other) { return other.info.name; });
    const std::string mark =
        device.position == 0 ? device.info.imported_from : fmt::format("#{}", device.position);
    titles.push_back(namesakes == 1 ? device.info.name : fmt::format("{} ({})", device.info.name, mark));
  }
  return titles;
}

std::string device_remark(const DeviceInfo& device) {
  if (!device.imported_from.empty()) return "imported from " + device.imported_from;
  if (!device.unusable.empty()) return "cannot be used: " + device.unusable;
  return device.unregistered ? "unregistered driver" : "";
}

std::vector<SheetRow> property_sheet(Devices devices) {
  SheetRow sheet;
  add_row(sheet, summary_of(devices));
  for (const PropertyGroup& group : property_table()) {
    SheetRow row{std::string(group.title)};
    for (const PropertySpec& spec : group.properties) add_property(row, devices, std::string(spec.name));
    add_row(sheet, std::move(row));
  }
  SheetRow others{"Also in the report"};
  std::set<std::string> seen;
  for (const ReportedDevice& device : devices) {
    for (const Property& property : device.info.properties) {
      if (find_property_spec(property.name) == nullptr && seen.insert(property.name).second)
        add_property(others, devices, property.name);
    }
  }
  add_row(sheet, std::move(others));
  return std::move(sheet.children);
}

std::vector<SheetRow> filtered(const std::vector<SheetRow>& rows, std::string_view search,
                               bool differences_only) {
  return keep_matching(rows, spelling::pieces(search), differences_only);
}

}  // namespace clscope
