#include "engine/fit/verdict.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/devices/properties/property_table.h"
#include "engine/devices/properties/spelling.h"
#include "engine/text/units.h"

namespace clscope::fit {
namespace {

void add_once(std::vector<std::string>& sentences, const std::string& text) {
  const std::string sentence = spelling::cleaned(text) + ".";
  if (std::ranges::count(sentences, sentence) == 0) sentences.push_back(sentence);
}

}  // namespace

Known either(Known first, Known second) {
  if (first == true || second == true) return true;
  return first && second ? Known(false) : std::nullopt;
}

std::string exact_bytes(std::uint64_t bytes) {
  std::uint64_t units = bytes;
  while (units >= 1024 && units % 1024 == 0) units /= 1024;
  return units < 1024 ? format_bytes(bytes) : format_count(bytes, "byte");
}

bool Verdict::reports(std::string_view property) const {
  const Property* found = device_.property(property);
  return found != nullptr && !found->failed;
}

Known Verdict::is_true(std::string_view property) const {
  return reports(property) ? Known(device_.text(property) == "CL_TRUE") : std::nullopt;
}

Known Verdict::has_extension(std::string_view name) const {
  return reports("CL_DEVICE_EXTENSIONS") ? Known(device_.has_extension(name)) : std::nullopt;
}

Known Verdict::has_opencl(ComputeVersion version) const {
  const auto own = spelling::version(device_.text("CL_DEVICE_VERSION"));
  return own ? Known(*own >= version) : std::nullopt;
}

Known Verdict::has_feature(std::string_view name) const {
  if (!reports("CL_DEVICE_OPENCL_C_FEATURES"))
    return has_opencl({3, 0}) == true ? std::nullopt : has_opencl({2, 0});
  const std::vector<std::string_view> listed =
      spelling::pieces(device_.text("CL_DEVICE_OPENCL_C_FEATURES"), " :");
  return std::ranges::count(listed, name) > 0;
}

void Verdict::require(Known has, const std::string& need, std::string_view what) {
  if (has == false) refuse(fmt::format("{}, and the device lacks {}", need, what));
  if (!has) doubt(fmt::format("{}, and the report does not tell whether the device has {}", need, what));
}

void Verdict::require_at_most(std::uint64_t amount, std::string_view property, const std::string& need) {
  if (amount == 0) return;
  const std::optional<std::uint64_t> limit = device_.number(property);
  if (!limit) return doubt(fmt::format("{}, and the report does not give {}", need, property));
  if (amount <= *limit) return;
  const bool in_bytes = find_property_spec(property)->kind == PropertyKind::Bytes;
  refuse(fmt::format("{}, and the device allows {} ({})", need,
                     in_bytes ? exact_bytes(*limit) : std::to_string(*limit), property));
}

void Verdict::refuse(const std::string& reason) { add_once(fit_.obstacles, reason); }
void Verdict::doubt(const std::string& reason) { add_once(fit_.doubts, reason); }

}  // namespace clscope::fit
