#include <fmt/format.h>

#include <cmath>

#include "engine/devices/device_description.h"
#include "engine/devices/properties/property_table.h"
#include "engine/devices/properties/spelling.h"
#include "engine/devices/report/formats.h"
#include "engine/devices/report/json_tree.h"
#include "engine/system/graphics_cards.h"

namespace clscope {
namespace {

using Kind = JsonNode::Kind;

JsonNode text(std::string_view value) { return {Kind::String, std::string(value)}; }
JsonNode text_or_null(std::string_view value) { return value.empty() ? JsonNode() : text(value); }
std::string version_text(std::optional<ComputeVersion> version) { return version ? version->text() : ""; }
JsonNode flag(bool value) { return {Kind::Bool, value ? "true" : "false"}; }
JsonNode number(std::optional<std::uint64_t> value) {
  return value ? JsonNode{Kind::Number, std::to_string(*value)} : JsonNode();
}
JsonNode real(std::optional<double> value) {
  return value && std::isfinite(*value) ? JsonNode{Kind::Number, fmt::format("{}", *value)} : JsonNode();
}

JsonNode typed_value(const Property& property) {
  if (property.failed) return {};
  if (property.value == "CL_TRUE" || property.value == "CL_FALSE") return flag(property.value == "CL_TRUE");
  const PropertySpec* spec = find_property_spec(property.name);
  if (const auto value = spelling::whole_number(property.value)) {
    if (spec != nullptr ? spec->is_number() : std::to_string(*value) == property.value) return number(value);
  }
  if (spec == nullptr || (spec->kind != PropertyKind::Sizes && spec->kind != PropertyKind::Counts))
    return text(property.value);
  JsonNode list{Kind::Array};
  for (const std::string_view word : spelling::pieces(property.value)) {
    const auto value = spelling::whole_number(word);
    if (!value) return text(property.value);
    list.children.push_back(number(value));
  }
  return list;
}

JsonNode figure_node(const Figure& figure) {
  JsonNode node{Kind::Object};
  node.add("name", text(names_of(figure.quantity).key));
  node.add("bytes", figure.bytes == 0 ? JsonNode() : number(figure.bytes));
  node.add("unit", text(names_of(figure.quantity).unit));
  node.add("median", real(figure.median));
  node.add("low", real(figure.low));
  node.add("high", real(figure.high));
  return node;
}

JsonNode device_node(const ReportedDevice& reported) {
  const DeviceInfo& device = reported.info;
  JsonNode node{Kind::Object};
  node.add("name", text(device.name));
  node.add("platform", text_or_null(device.platform));
  node.add("type", text(type_name(device.type)));
  node.add("position", reported.position == 0 ? JsonNode() : number(reported.position));
  node.add("compute_units", number(device.compute_units));
  node.add("clock_mhz", number(device.clock_mhz));
  node.add("memory_bytes", number(device.memory_bytes));
  node.add("estimated_gflops", real(device.estimated_gflops));
  node.add("estimate_basis", text(device.estimate_basis));
  node.add("compute_version", text_or_null(version_text(device.compute_version)));
  node.add("library", text_or_null(std::filesystem::path(device.address.library).filename().string()));
  node.add("unregistered", flag(device.unregistered));
  node.add("unusable", text_or_null(device.unusable));
  node.add("imported_from", text_or_null(device.imported_from));
  node.add("opencl_version", text_or_null(version_text(opencl_version(device))));
  node.add("cuda_capability", text_or_null(version_text(cuda_capability(device))));
  if (reported.fit) {
    const std::optional<bool> fits = reported.fit->fits();
    node.add("fits", fits ? flag(*fits) : JsonNode());
    JsonNode& reasons = node.add("reasons", {Kind::Array});
    for (const std::string& reason : reported.fit->reasons()) reasons.children.push_back(text(reason));
  }

  JsonNode extensions{Kind::Array};
  for (const std::string& extension : device.extensions) extensions.children.push_back(text(extension));
  JsonNode properties{Kind::Object};
  JsonNode errors{Kind::Object};
  for (const Property& property : device.properties) {
    properties.add(property.name, typed_value(property));
    if (property.failed) errors.add(property.name, text(property.value));
  }
  JsonNode measurements{Kind::Array};
  for (const Figure& figure : reported.measurements) measurements.children.push_back(figure_node(figure));
  node.add("extensions", std::move(extensions));
  node.add("properties", std::move(properties));
  node.add("errors", std::move(errors));
  node.add("measurements", std::move(measurements));
  return node;
}

}  // namespace

std::string report_json(const DeviceReport& whole, Identifiers identifiers) {
  const DeviceReport report = as_shared(whole, identifiers);
  JsonNode root{Kind::Object};
  root.add("format", text(kReportFormat));
  root.add("version", number(kReportVersion));
  root.add("clscope", text(CLSCOPE_VERSION));
  root.add("system", text(system_description()));
  JsonNode& devices = root.add("devices", {Kind::Array});
  for (const ReportedDevice& device : report.devices) devices.children.push_back(device_node(device));
  JsonNode& problems = root.add("problems", {Kind::Array});
  for (const Problem& problem : report.problems) {
    JsonNode& node = problems.add("", {Kind::Object});
    node.add("driver", text(problem.driver));
    node.add("message", text(problem.message));
    node.add("fix", text(problem.fix));
    node.add("minor", flag(problem.minor));
  }
  return json_text(root);
}

}  // namespace clscope
