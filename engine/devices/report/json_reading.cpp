#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "engine/devices/device_description.h"
#include "engine/devices/properties/property_table.h"
#include "engine/devices/properties/spelling.h"
#include "engine/devices/report/formats.h"
#include "engine/job/error.h"
#include "engine/text/ascii.h"
#include "engine/text/json.h"

namespace clscope {
namespace {

using spelling::cleaned;

// clinfo repeats keys, such as "SPIR-V" for each of its versions, and the library's parser would keep the
// last.
template <class Key, class Value, class... Rest>
struct RepeatingMap : nlohmann::ordered_map<Key, Value, Rest...> {
  using nlohmann::ordered_map<Key, Value, Rest...>::ordered_map;
  Value& operator[](const Key& key) { return this->emplace_back(key, Value()).second; }
};
using Tree = nlohmann::basic_json<RepeatingMap>;

// Null where there is no such key.
const Tree& part(const Tree& object, const char* key) {
  static const Tree missing;
  const auto found = object.find(key);
  return found == object.end() ? missing : *found;
}

std::string plain_text(const Tree& value) {
  return value.is_string() ? value.get<std::string>() : value.is_null() ? "" : value.dump();
}

std::string text_at(const Tree& object, const char* key) { return plain_text(part(object, key)); }

std::string clinfo_spelling(const Tree& node, bool in_hex);

std::string joined(const Tree& node, std::string_view separator, bool with_keys, bool in_hex) {
  std::vector<std::string> parts;
  for (const auto& child : node.items())
    parts.push_back((with_keys ? child.key() + ":" : "") + clinfo_spelling(child.value(), in_hex));
  return fmt::format("{}", fmt::join(parts, separator));
}

// clinfo gives a bit field or a version as its "raw" number beside its meaning, and a list as an object.
std::string object_spelling(const Tree& node, bool in_hex) {
  for (const auto& child : node.items()) {
    if (trimmed(child.key()) != "raw") continue;
    const auto names = std::find_if(node.begin(), node.end(), [](const Tree& any) { return any.is_array(); });
    return names != node.end() ? clinfo_spelling(*names, false)
                               : clinfo_spelling(child.value(), in_hex || node.contains("version"));
  }
  const bool is_record = node.contains("count");
  return joined(node, is_record ? ":" : " ", !is_record, in_hex);
}

// As clinfo --raw has it.
std::string clinfo_spelling(const Tree& node, bool in_hex) {
  if (node.is_boolean()) return node.get<bool>() ? "CL_TRUE" : "CL_FALSE";
  if (node.is_object()) return object_spelling(node, in_hex);
  if (node.is_array())
    return joined(node, !node.empty() && node.front().is_number() ? " " : " | ", false, in_hex);
  const auto number = spelling::whole_number(plain_text(node));
  return in_hex && number ? spelling::hex(*number) : plain_text(node);
}

void add_properties(const Tree& object, const Tree& errors, std::vector<Property>& properties) {
  constexpr std::size_t kMostProperties = 4096;
  if (object.size() + errors.size() > kMostProperties) throw Error("a device has far too many properties");
  if (!object.is_object()) return;
  for (const auto& entry : object.items()) {
    const PropertySpec* spec = find_property_spec(entry.key());
    const bool in_hex =
        spec != nullptr && (spec->kind == PropertyKind::Hex || spec->kind == PropertyKind::Version);
    if (!entry.value().is_null()) {
      properties.push_back(clinfo_property(entry.key(), clinfo_spelling(entry.value(), in_hex)));
    } else {
      properties.push_back({cleaned(entry.key()), cleaned(text_at(errors, entry.key().c_str())), true});
    }
  }
}

DeviceReport own_report(const Tree& root) {
  check_report_version(text_at(root, "version"));
  DeviceReport report;
  for (const Tree& node : part(root, "devices")) {
    std::vector<Property> properties;
    add_properties(part(node, "properties"), part(node, "errors"), properties);
    if (properties.empty())
      throw Error(fmt::format("device {} has no properties", report.devices.size() + 1));
    ReportedDevice& device =
        report.devices.emplace_back(ReportedDevice{describe_device(std::move(properties))});
    for (const Tree& entry : part(node, "measurements")) {
      const auto figure =
          figure_from(text_at(entry, "name"), text_at(entry, "bytes"), text_at(entry, "median"),
                      text_at(entry, "low"), text_at(entry, "high"));
      if (figure) device.measurements.push_back(*figure);
    }
  }
  for (const Tree& node : part(root, "problems")) {
    report.problems.push_back({cleaned(text_at(node, "driver")), cleaned(text_at(node, "message")),
                               cleaned(text_at(node, "fix")), text_at(node, "minor") == "true"});
  }
  return report;
}

DeviceReport clinfo_report(const Tree& root) {
  const Tree& platforms = part(root, "platforms");
  DeviceReport report;
  std::size_t platform = 0;
  for (const Tree& group : part(root, "devices")) {
    for (const Tree& node : part(group, "online")) {
      if (!node.is_object() || node.empty()) continue;
      std::vector<Property> properties;
      add_properties(node, {}, properties);
      if (platform < platforms.size()) add_properties(platforms[platform], {}, properties);
      report.devices.push_back({describe_device(std::move(properties))});
    }
    ++platform;
  }
  return report;
}

// The value at the start of the text, whatever follows it.
Tree first_value(const std::string& text) {
  require_shallow_json(text);
  try {
    Tree root;
    std::istringstream stream(text);
    stream >> root;
    return root;
  } catch (const Tree::exception& error) {
    throw Error("its JSON has a " + json_fault(error));
  }
}

// clinfo writes AMD's peer handles in hexadecimal, which JSON lacks.
void quote_peer_handles(std::string& text) {
  constexpr std::string_view kKey = "\"CL_DEVICE_P2P_DEVICES_AMD\" : [";
  for (std::size_t at = text.find(kKey); at != std::string::npos; at = text.find(kKey, at + 1)) {
    const std::size_t end = text.find(']', at);
    if (end == std::string::npos) return;
    text[at + kKey.size() - 1] = text[end] = '"';
  }
}

// The brace that opens the document: the first that starts a line and is followed by a key.
std::size_t document_start(std::string_view text) {
  for (std::size_t at = text.find('{'); at != std::string_view::npos; at = text.find('{', at + 1)) {
    const std::size_t before = at == 0 ? std::string_view::npos : text.find_last_not_of(" \t", at - 1);
    const bool starts_line = before == std::string_view::npos || text[before] == '\n';
    const std::string_view rest = trimmed(text.substr(at + 1, 64));
    if (rest.starts_with("\"platforms\"") || (starts_line && rest.starts_with('"'))) return at;
  }
  return std::string_view::npos;
}

}  // namespace

std::optional<DeviceReport> read_json_report(std::string_view text) {
  const std::size_t start = document_start(text);
  if (start == std::string_view::npos) return std::nullopt;
  if (text.find("\"platforms\"") == std::string_view::npos &&
      text.find(kReportFormat) == std::string_view::npos) {
    return std::nullopt;
  }
  // Blank lines stand in for the stray ones, so that an error names the file's own line.
  std::string document(static_cast<std::size_t>(std::ranges::count(text.substr(0, start), '\n')), '\n');
  document += text.substr(start);
  quote_peer_handles(document);
  const Tree root = first_value(document);
  if (text_at(root, "format") == kReportFormat) return own_report(root);
  if (part(root, "platforms").is_array()) return clinfo_report(root);
  return std::nullopt;
}

}  // namespace clscope
