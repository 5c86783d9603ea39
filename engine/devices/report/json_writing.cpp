#include <cmath>
#include <nlohmann/json.hpp>

#include "engine/devices/device_description.h"
#include "engine/devices/drivers/graphics_cards.h"
#include "engine/devices/properties/property_table.h"
#include "engine/devices/properties/spelling.h"
#include "engine/devices/report/formats.h"
#include "engine/text/json.h"

namespace clscope {
namespace {

template <class T>
OrderedJson or_null(const std::optional<T>& value) {
  return value ? OrderedJson(*value) : OrderedJson();
}
OrderedJson or_null(const std::optional<ComputeVersion>& version) {
  return version ? OrderedJson(version->text()) : OrderedJson();
}
OrderedJson or_null(const std::string& text) { return text.empty() ? OrderedJson() : OrderedJson(text); }
OrderedJson or_null(std::uint64_t count) { return count == 0 ? OrderedJson() : OrderedJson(count); }

// A whole number has no ".0".
OrderedJson real(std::optional<double> value) {
  const bool is_whole = value && std::fabs(*value) < 1e15 && *value == std::trunc(*value);
  return is_whole ? OrderedJson(static_cast<std::int64_t>(*value)) : or_null(value);
}

OrderedJson typed_value(const Property& property) {
  if (property.failed) return {};
  if (property.value == "CL_TRUE" || property.value == "CL_FALSE") return property.value == "CL_TRUE";
  const PropertySpec* spec = find_property_spec(property.name);
  if (const auto value = spelling::whole_number(property.value)) {
    if (spec != nullptr ? spec->is_number() : std::to_string(*value) == property.value) return *value;
  }
  if (spec == nullptr || (spec->kind != PropertyKind::Sizes && spec->kind != PropertyKind::Counts))
    return property.value;
  OrderedJson list = OrderedJson::array();
  for (const std::string_view word : spelling::pieces(property.value)) {
    const auto value = spelling::whole_number(word);
    if (!value) return property.value;
    list.push_back(*value);
  }
  return list;
}

OrderedJson device_json(const ReportedDevice& reported) {
  const DeviceInfo& device = reported.info;
  OrderedJson json{{"name", device.name},
                   {"platform", or_null(device.platform)},
                   {"type", type_name(device.type)},
                   {"position", or_null(reported.position)},
                   {"compute_units", or_null(std::optional<std::uint64_t>(device.compute_units))},
                   {"clock_mhz", or_null(std::optional<std::uint64_t>(device.clock_mhz))},
                   {"memory_bytes", or_null(std::optional<std::uint64_t>(device.memory_bytes))},
                   {"estimated_gflops", real(device.estimated_gflops)},
                   {"estimate_basis", device.estimate_basis},
                   {"compute_version", or_null(device.compute_version)},
                   {"library", or_null(std::filesystem::path(device.address.library).filename().string())},
                   {"unregistered", device.unregistered},
                   {"unusable", or_null(device.unusable)},
                   {"imported_from", or_null(device.imported_from)},
                   {"opencl_version", or_null(opencl_version(device))},
                   {"cuda_capability", or_null(cuda_capability(device))}};
  if (reported.fit) {
    json["fits"] = or_null(reported.fit->fits());
    json["reasons"] = reported.fit->reasons();
  }
  json["extensions"] = device.extensions;
  json["properties"] = OrderedJson::object();
  json["errors"] = OrderedJson::object();
  for (const Property& property : device.properties) {
    json["properties"].emplace(property.name, typed_value(property));
    if (property.failed) json["errors"].emplace(property.name, property.value);
  }
  json["measurements"] = OrderedJson::array();
  for (const Figure& figure : reported.measurements) {
    json["measurements"].push_back({{"name", names_of(figure.quantity).key},
                                    {"bytes", or_null(figure.bytes)},
                                    {"unit", names_of(figure.quantity).unit},
                                    {"median", real(figure.median)},
                                    {"low", real(figure.low)},
                                    {"high", real(figure.high)}});
  }
  return json;
}

}  // namespace

std::string report_json(const DeviceReport& whole, Identifiers identifiers) {
  const DeviceReport report = as_shared(whole, identifiers);
  OrderedJson json{{"format", kReportFormat},         {"version", kReportVersion},
                   {"clscope", CLSCOPE_VERSION},      {"system", system_description()},
                   {"devices", OrderedJson::array()}, {"problems", OrderedJson::array()}};
  for (const ReportedDevice& device : report.devices) json["devices"].push_back(device_json(device));
  for (const Problem& problem : report.problems) {
    json["problems"].push_back({{"driver", problem.driver},
                                {"message", problem.message},
                                {"fix", problem.fix},
                                {"minor", problem.minor}});
  }
  return json_text(json);
}

}  // namespace clscope
