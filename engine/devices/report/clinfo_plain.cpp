#include <algorithm>
#include <set>

#include "engine/devices/properties/property_table.h"
#include "engine/devices/properties/spelling.h"
#include "engine/devices/report/clinfo_labels.h"
#include "engine/devices/report/formats.h"
#include "engine/text/pieces.h"

namespace clscope {
namespace {

using spelling::pieces;

struct Line {
  std::string_view label;
  std::string_view value;
};

Line split_at_gap(std::string_view line) {
  const std::size_t gap = std::min({line.find("  "), line.find('\t'), line.size()});
  return {line.substr(0, gap), trimmed(line.substr(gap))};
}

std::string_view look_up(std::span<const ClinfoTerm> terms, std::string_view printed) {
  const auto found = std::ranges::find(terms, printed, &ClinfoTerm::printed);
  return found == terms.end() ? std::string_view() : found->names;
}

// Empty where the word is none of this property's symbols.
std::string_view symbol_for(const PropertySpec& spec, std::string_view word) {
  const std::string_view renamed = look_up(kClinfoWords, word);
  for (const Symbol& symbol : spec.symbols) {
    const bool same_label =
        symbol.label.size() == word.size() && spelling::contains_ignoring_case(symbol.label, word);
    if (same_label || symbol.name == renamed) return symbol.name;
  }
  return {};
}

void append(std::string& list, std::string_view separator, std::string_view item) {
  if (!list.empty()) list += separator;
  list += item;
}

// "4096" from "4096 (4KiB)", "980MHz" or "64, Little-Endian".
std::string leading_number(std::string_view value) {
  const std::size_t end = value.starts_with("0x") ? value.find(' ') : value.find_first_not_of("0123456789");
  return std::string(end == 0 ? value : value.substr(0, end));
}

// "cl_khr_fp64:0x400000" from "cl_khr_fp64    0x400000 (1.0.0)"; empty for anything else.
std::string named_version(std::string_view text) {
  const std::size_t version = text.rfind(" 0x");
  if (version == std::string_view::npos || !text.ends_with(')')) {
    return text.ends_with(" 0 (0.0.0)") ? std::string(split_at_gap(text).label) + ":0" : "";
  }
  return std::string(trimmed(text.substr(0, version))) + ":" + leading_number(text.substr(version + 1));
}

class PlainReader {
 public:
  void read(std::string_view text, std::size_t indent) {
    const Line line = split_at_gap(text);
    // The last section names devices again, further in.
    if (line.label == "Device Name") {
      name_indent_ = std::min(name_indent_, indent);
      // A paste often loses the indent of its first line, so that one shows nothing.
      const bool is_new = names_.insert(line.value).second;
      if (!is_new && indent >= std::max<std::size_t>(name_indent_, 1) + 2) return;
    }
    if (line.label == "Number of platforms" || line.label == "Device Name")
      recognised_ = recognised_ || !line.value.empty();
    if (line.label == "Number of platforms") {
      past_devices_ = false;
      name_indent_ = std::string_view::npos;
    }
    if (line.label == "NULL platform behavior" || line.label == "ICD loader properties") past_devices_ = true;
    if (past_devices_ || line.label == "Number of platforms" || continues_list(text, line)) return;
    if (line.label == "Number of devices") {
      listing_.begin_devices();
    } else if (const std::string_view names = look_up(kClinfoLabels, line.label); !names.empty()) {
      add_known(pieces(names), line.value);
    } else if (!line.value.empty()) {
      // A label that is not known here is kept as it stands, unless it is a stray line of some driver's.
      const bool is_heading = line.value.starts_with('(');
      if (text.front() >= 'A' && text.front() <= 'Z' && !is_heading) {
        listing_.add(clinfo_property(line.label, line.value));
      }
      list_ = nullptr;
    }
  }

  std::optional<DeviceReport> finish() {
    return recognised_ ? std::optional(listing_.finish()) : std::nullopt;
  }

 private:
  bool continues_list(std::string_view text, const Line& line) {
    Property* list = list_ == nullptr ? nullptr : listing_.find(list_->name);
    if (list == nullptr || list->failed) return false;
    if (list_->kind == PropertyKind::NamedVersions) {
      const std::string entry = look_up(kClinfoLabels, line.label).empty() ? named_version(text) : "";
      if (!entry.empty()) append(list->value, " ", spelling::cleaned(entry));
      return !entry.empty();
    }
    const std::string_view symbol = symbol_for(*list_, line.label);
    if (symbol.empty() || (line.value != "Yes" && line.value != "No")) return false;
    if (line.value == "Yes") append(list->value, " | ", symbol);
    return true;
  }

  void add_known(const std::vector<std::string_view>& names, std::string_view value) {
    // Intel's queue families have lines of their own with this label.
    if (names[0] == "CL_DEVICE_QUEUE_PROPERTIES" && !value.empty()) return;
    if (names[0] == "CL_DEVICE_HALF_FP_CONFIG" && value == "(n/a)") return;  // clinfo did not ask
    const std::vector<std::string_view> numbers = pieces(value, "x./");
    for (std::size_t i = 0; i < names.size(); ++i) {
      Property property = clinfo_property(names[i], value);
      list_ = find_property_spec(names[i]);
      if (list_ != nullptr && !property.failed) {
        if (names.size() > 1 && i >= numbers.size()) return;
        property.value =
            spelling::cleaned(raw_spelling_of_plain(*list_, names.size() > 1 ? numbers[i] : value));
      }
      listing_.add(std::move(property));
    }
    if (names[0] == "CL_DEVICE_ADDRESS_BITS" && value.ends_with("-Endian")) {
      listing_.add({"CL_DEVICE_ENDIAN_LITTLE", value.ends_with("Little-Endian") ? "CL_TRUE" : "CL_FALSE"});
    }
  }

  ClinfoListing listing_;
  const PropertySpec* list_ = nullptr;  // the property that the next lines may continue
  std::set<std::string_view> names_;
  std::size_t name_indent_ = std::string_view::npos;
  bool recognised_ = false;
  bool past_devices_ = false;
};

}  // namespace

std::string raw_spelling_of_plain(const PropertySpec& spec, std::string_view value) {
  if (value == "(n/a)") return {};
  if (spec.is_number()) return leading_number(value);
  if (spec.kind == PropertyKind::Bool && (value == "Yes" || value == "No"))
    return value == "Yes" ? "CL_TRUE" : "CL_FALSE";
  if (spec.kind == PropertyKind::NamedVersions) return named_version(value);
  std::string list;
  if (spec.kind == PropertyKind::Sizes) {
    for (const std::string_view size : pieces(value, "x,")) append(list, " ", size);
  } else if (spec.symbols.empty()) {
    list = value;
  } else if (!value.starts_with('(')) {  // "(core)" stands over a line for each flag
    for (const std::string_view word : pieces(value, ",")) {
      const std::string_view symbol = symbol_for(spec, word);
      append(list, " | ", symbol.empty() ? word : symbol);
    }
  }
  return list;
}

std::optional<DeviceReport> read_clinfo_plain(std::string_view text) {
  PlainReader reader;
  for (const std::string_view line : split_at(text, "\n")) {
    if (!trimmed(line).empty()) reader.read(trimmed(line), line.find_first_not_of(' '));
  }
  return reader.finish();
}

}  // namespace clscope
