#include "engine/devices/properties/property_query.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "engine/devices/properties/property_table.h"
#include "engine/devices/properties/spelling.h"
#include "engine/devices/properties/symbols.h"
#include "engine/job/error.h"
#include "engine/opencl/status.h"

namespace clscope {
namespace {

using spelling::hex;

[[noreturn]] void refuse_size(std::size_t bytes) {
  throw Error(fmt::format("malformed answer of {} bytes", bytes));
}

std::string ask(const InfoFunction& info, std::uint32_t code) {
  constexpr std::size_t kLargestAnswer = 1 << 20;
  constexpr std::size_t kSlack = 64;  // for drivers that write more than they announced
  std::size_t size = 0;
  int status = info(code, 0, nullptr, &size);
  if (status == 0 && size > kLargestAnswer) refuse_size(size);
  std::string bytes(status == 0 ? size + kSlack : 0, '\0');
  if (status == 0 && size > 0) status = info(code, size, bytes.data(), nullptr);
  if (status != 0) throw Error(status_name(status));
  bytes.resize(size);
  return bytes;
}

template <class T>
T field(std::string_view bytes, std::size_t offset) {
  if (offset + sizeof(T) > bytes.size()) refuse_size(bytes.size());
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof(T));
  return value;
}

// Drivers disagree on the width of some properties, so either width is taken.
std::uint64_t integer(std::string_view bytes) {
  if (bytes.size() == 4) return field<std::uint32_t>(bytes, 0);
  if (bytes.size() != 8) refuse_size(bytes.size());
  return field<std::uint64_t>(bytes, 0);
}

std::string c_string(std::string_view bytes) { return spelling::cleaned(bytes.substr(0, bytes.find('\0'))); }

std::string symbol_name(const PropertySpec& spec, std::uint64_t value) {
  const auto found = std::ranges::find(spec.symbols, value, &Symbol::value);
  return found == spec.symbols.end() ? hex(value) : std::string(found->name);
}

std::string flag_names(std::span<const Symbol> known, std::uint64_t bits) {
  std::vector<std::string> names;
  for (const Symbol& symbol : known) {
    if ((bits & symbol.value) != 0) names.emplace_back(symbol.name);
    bits &= ~symbol.value;
  }
  if (bits != 0) names.push_back(hex(bits));
  return fmt::to_string(fmt::join(names, " | "));
}

std::string each_record(std::string_view bytes, std::size_t record_size, std::string_view separator,
                        const std::function<std::string(std::string_view)>& spell) {
  if (bytes.size() % record_size != 0) refuse_size(bytes.size());
  std::vector<std::string> records;
  for (std::size_t at = 0; at < bytes.size(); at += record_size) {
    records.push_back(spell(bytes.substr(at, record_size)));
  }
  return fmt::to_string(fmt::join(records, separator));
}

std::string identifier(std::string_view bytes, std::initializer_list<std::size_t> dashes, std::size_t size) {
  if (bytes.size() != size) refuse_size(bytes.size());
  std::string text;
  for (std::size_t i = 0; i < size; ++i) {
    if (std::ranges::find(dashes, i) != dashes.end()) text += '-';
    text += fmt::format("{:02x}", static_cast<unsigned char>(bytes[i]));
  }
  return text;
}

std::string pci_address(std::uint64_t domain, std::uint64_t bus, std::uint64_t slot, std::uint64_t function) {
  return fmt::format("PCI-E, {:04x}:{:02x}:{:02x}.{}", domain, bus, slot, function);
}

// Correctly rounded division is a choice for single precision alone, but some drivers set its bit for all.
std::uint64_t undefined_bits(const PropertySpec& spec) {
  constexpr std::uint64_t kCorrectlyRounded = 128;
  return spec.name == "CL_DEVICE_DOUBLE_FP_CONFIG" || spec.name == "CL_DEVICE_HALF_FP_CONFIG"
             ? kCorrectlyRounded
             : 0;
}

std::string queue_family(std::string_view record) {
  return fmt::format("{}:{}:{}:{}", c_string(record.substr(20, 64)), field<std::uint32_t>(record, 16),
                     flag_names(symbols::kQueueFeatures, field<std::uint64_t>(record, 0)),
                     flag_names(symbols::kIntelQueueAbilities, field<std::uint64_t>(record, 8)));
}

std::string choice_sets(const PropertySpec& spec, std::string_view bytes) {
  const std::string all = each_record(bytes, 4, " ", [&](std::string_view record) {
    return integer(record) == 0 ? "|" : symbol_name(spec, integer(record));
  });
  return fmt::to_string(fmt::join(spelling::pieces(all, "|"), " | "));
}

std::string spell(const PropertySpec& spec, std::string_view bytes) {
  const auto decimal = [](std::string_view record) { return std::to_string(integer(record)); };
  const auto symbol = [&](std::string_view record) { return symbol_name(spec, integer(record)); };
  const auto word = [&](std::size_t index) { return field<std::uint32_t>(bytes, 4 * index); };
  const auto byte = [&](std::size_t index) { return field<std::uint8_t>(bytes, index); };
  using enum PropertyKind;
  switch (spec.kind) {
    case Text:
    case Words:
      return c_string(bytes);
    case Strings:
      return each_record(bytes, sizeof(const char*), " ", [](std::string_view record) {
        const char* name = field<const char*>(record, 0);
        return name == nullptr ? "" : spelling::cleaned(name);
      });
    case FlagSets:
      return each_record(bytes, 8, "; ", [&](std::string_view record) {
        return integer(record) == 0 ? "0" : flag_names(spec.symbols, integer(record));
      });
    case Bool:
      return integer(bytes) != 0 ? "CL_TRUE" : "CL_FALSE";
    case Hex:
    case Version:
      return hex(integer(bytes));
    case Flags:
      return flag_names(spec.symbols, integer(bytes) & ~undefined_bits(spec));
    case Choice:
      return symbol(bytes);
    case Choices:
      return each_record(bytes, 4, " | ", symbol);
    case WideChoices:
      return each_record(bytes, sizeof(std::intptr_t), " | ", symbol);
    case Counts:
      return each_record(bytes, 4, " ", decimal);
    case Sizes:
      return each_record(bytes, sizeof(std::size_t), " ", decimal);
    case NamedVersions:
      return each_record(bytes, 68, " ", [](std::string_view record) {
        return c_string(record.substr(4)) + ":" + hex(field<std::uint32_t>(record, 0));
      });
    case QueueFamilies:
      return each_record(bytes, 88, " ", queue_family);
    case ChoiceSets:
      return choice_sets(spec, bytes);
    case Handles:
      return "[ " +
             each_record(bytes, sizeof(void*), " | ", [](auto record) { return hex(integer(record)); }) +
             " ]";
    case Uuid:
      return identifier(bytes, {4, 6, 8, 10}, 16);
    case Luid:
      return identifier(bytes, {2}, 8);
    case PciAddress:
      return pci_address(word(0), word(1), word(2), word(3));
    case AmdPciAddress:
      return word(0) == 1 ? pci_address(0, byte(21), byte(22), byte(23)) : "";
    default:
      return decimal(bytes);
  }
}

Property query(const PropertySpec& spec, const InfoFunction& info) {
  try {
    return {std::string(spec.name), spell(spec, ask(info, spec.code))};
  } catch (const Error& error) {
    return {std::string(spec.name), error.what(), true};
  }
}

bool applies(const PropertySpec& spec, ComputeVersion version,
             const std::vector<std::string_view>& extensions) {
  std::vector<std::string_view> needs = spelling::pieces(spec.needs);
  if (!needs.empty() && needs.front().starts_with('<')) {
    if (version >= spelling::version(needs.front().substr(1))) return false;
    needs.erase(needs.begin());
  }
  return needs.empty() || std::ranges::any_of(needs, [&](std::string_view need) {
           const auto since = spelling::version(need);
           return since ? version >= *since : std::ranges::find(extensions, need) != extensions.end();
         });
}

std::vector<Property> query_all(const InfoFunction& info, bool of_platform) {
  const std::string prefix = of_platform ? "CL_PLATFORM_" : "CL_DEVICE_";
  const auto version = spelling::version(query(*find_property_spec(prefix + "VERSION"), info).value);
  const Property extension_list = query(*find_property_spec(prefix + "EXTENSIONS"), info);
  const std::vector<std::string_view> extensions = spelling::pieces(extension_list.value);

  std::vector<Property> properties;
  for (const PropertyGroup& group : property_table()) {
    for (const PropertySpec& spec : group.properties) {
      if (spec.of_platform() != of_platform) continue;
      // Where the version is malformed, everything is tried, and only 1.0's properties count as promised.
      const bool promised = applies(spec, version.value_or(ComputeVersion{1, 0}), extensions);
      if (!promised && (version || !applies(spec, {3, 0}, extensions))) continue;
      Property property = query(spec, info);
      if ((promised && !spec.needs.starts_with('?')) || !property.failed)
        properties.push_back(std::move(property));
    }
  }
  return properties;
}

}  // namespace

std::vector<Property> query_platform_properties(const InfoFunction& info) { return query_all(info, true); }
std::vector<Property> query_device_properties(const InfoFunction& info) { return query_all(info, false); }

}  // namespace clscope
