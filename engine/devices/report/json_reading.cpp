#include <fmt/format.h>

#include <algorithm>

#include "engine/devices/device_description.h"
#include "engine/devices/properties/property_table.h"
#include "engine/devices/properties/spelling.h"
#include "engine/devices/report/formats.h"
#include "engine/devices/report/json_tree.h"
#include "engine/job/error.h"
#include "engine/text/ascii.h"

namespace clscope {
namespace {

using Kind = JsonNode::Kind;
using spelling::cleaned;

std::string raw_spelling(const JsonNode& node, bool in_hex);

std::string joined(const JsonNode& node, std::string_view separator, bool with_keys, bool in_hex) {
  std::string text;
  for (const JsonNode& child : node.children) {
    if (&child != node.children.data()) text += separator;
    text += (with_keys ? child.key + ":" : "") + raw_spelling(child, in_hex);
  }
  return text;
}

// clinfo gives a bit field or a version as its "raw" number beside its meaning, and a list as an object.
std::string object_spelling(const JsonNode& node, bool in_hex) {
  const auto is_raw = [](const JsonNode& child) { return trimmed(child.key) == "raw"; };
  if (const auto raw = std::ranges::find_if(node.children, is_raw); raw != node.children.end()) {
    const auto names = std::ranges::find(node.children, Kind::Array, &JsonNode::kind);
    return names != node.children.end() ? raw_spelling(*names, false)
                                        : raw_spelling(*raw, in_hex || node["version"].kind != Kind::Null);
  }
  const bool is_record = node["count"].kind != Kind::Null;
  return joined(node, is_record ? ":" : " ", !is_record, in_hex);
}

std::string raw_spelling(const JsonNode& node, bool in_hex) {
  if (node.kind == Kind::Bool) return node.text == "true" ? "CL_TRUE" : "CL_FALSE";
  if (node.kind == Kind::Object) return object_spelling(node, in_hex);
  if (node.kind == Kind::Array) {
    return joined(node, !node.children.empty() && node.children[0].kind == Kind::Number ? " " : " | ", false,
                  in_hex);
  }
  const auto number = spelling::whole_number(node.text);
  return in_hex && number ? spelling::hex(*number) : node.text;
}

void add_properties(const JsonNode& object, const JsonNode& errors, std::vector<Property>& properties) {
  constexpr std::size_t kMostProperties = 4096;
  if (object.children.size() + errors.children.size() > kMostProperties)
    throw Error("a device has far too many properties");
  for (const JsonNode& node : object.children) {
    const PropertySpec* spec = find_property_spec(node.key);
    const bool in_hex =
        spec != nullptr && (spec->kind == PropertyKind::Hex || spec->kind == PropertyKind::Version);
    if (node.kind != Kind::Null) {
      properties.push_back(clinfo_property(node.key, raw_spelling(node, in_hex)));
    } else {
      properties.push_back({cleaned(node.key), cleaned(errors[node.key].text), true});
    }
  }
}

DeviceReport own_report(const JsonNode& root) {
  check_report_version(root["version"].text);
  DeviceReport report;
  for (const JsonNode& node : root["devices"].children) {
    std::vector<Property> properties;
    add_properties(node["properties"], node["errors"], properties);
    if (properties.empty())
      throw Error(fmt::format("device {} has no properties", report.devices.size() + 1));
    ReportedDevice& device =
        report.devices.emplace_back(ReportedDevice{describe_device(std::move(properties))});
    for (const JsonNode& entry : node["measurements"].children) {
      const auto figure = figure_from(entry["name"].text, entry["bytes"].text, entry["median"].text,
                                      entry["low"].text, entry["high"].text);
      if (figure) device.measurements.push_back(*figure);
    }
  }
  for (const JsonNode& node : root["problems"].children) {
    report.problems.push_back({cleaned(node["driver"].text), cleaned(node["message"].text),
                               cleaned(node["fix"].text), node["minor"].text == "true"});
  }
  return report;
}

DeviceReport clinfo_report(const JsonNode& root) {
  const std::vector<JsonNode>& platforms = root["platforms"].children;
  const std::vector<JsonNode>& groups = root["devices"].children;
  DeviceReport report;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    for (const JsonNode& node : groups[i]["online"].children) {
      if (node.kind != Kind::Object || node.children.empty()) continue;
      std::vector<Property> properties;
      add_properties(node, {}, properties);
      if (i < platforms.size()) add_properties(platforms[i], {}, properties);
      report.devices.push_back({describe_device(std::move(properties))});
    }
  }
  return report;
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
  const JsonNode root = parse_json(document);
  if (root["format"].text == kReportFormat) return own_report(root);
  if (root["platforms"].kind == Kind::Array) return clinfo_report(root);
  return std::nullopt;
}

}  // namespace clscope
