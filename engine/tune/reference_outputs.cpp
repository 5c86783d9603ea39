#include "engine/tune/reference_outputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/cache/build_identity.h"
#include "engine/job/error.h"
#include "engine/text/units.h"

namespace clscope {
namespace {

std::string first_difference(const Comparison& comparison) {
  for (const ArrayComparison& array : comparison.arrays) {
    if (array.differing == 0) continue;
    std::string text = array.summary();
    text = text.substr(0, text.find("\nlargest"));
    if (const std::size_t end = text.find('\n'); end != std::string::npos) text.replace(end, 1, "; ");
    return text;
  }
  return {};
}

bool has_new_number(const DataArray& after, const DataArray& before) {
  for (std::size_t index = 0; index < after.numbers(); ++index) {
    if (std::isfinite(after.number(index)) && after.number(index) != before.number(index)) return true;
  }
  return false;
}

}  // namespace

void ReferenceOutputs::require_telling() const {
  if (std::ranges::none_of(arrays_, &NamedArray::changed)) {
    throw Error(
        "the reference writes nothing, or only what its buffers held already, so a wrong candidate could "
        "not be told from a right one; give it other inputs");
  }
  bool tells = false;
  for (std::size_t index = 0; index < arrays_.size() && !tells; ++index)
    tells = arrays_[index].changed() && has_new_number(arrays_[index].data, recording_.buffers[index].data);
  if (!tells) {
    throw Error(
        "the reference writes only NaN or infinities, so a wrong candidate could not be told from a right "
        "one; give it other inputs");
  }
  const std::string wrong =
      first_difference(compare_with(arrays_, recording_.expected, recording_.tolerance, {}));
  if (!wrong.empty()) throw Error("the reference does not give the expected values: " + wrong);
}

// What one step hands to another, such as partial sums, may have a size that follows the macros.
bool ReferenceOutputs::is_scratch(std::size_t buffer) const {
  const auto uses = [&](const RecordedStep& step) {
    return std::ranges::count(step.arguments, std::optional(buffer), buffer_of) > 0;
  };
  const auto is_result = [&](const NamedArray& other) {
    return other.changed() && &other != &arrays_[buffer];
  };
  return std::ranges::count_if(recording_.steps, uses) > 1 && std::ranges::any_of(arrays_, is_result);
}

std::string ReferenceOutputs::difference(std::vector<NamedArray> actual) const {
  if (actual.size() != arrays_.size()) return "it has other buffers than the reference";
  std::vector<ExpectedOutput> wanted;
  std::string digests;
  bool has_result = false;
  for (std::size_t index = 0; index < actual.size(); ++index) {
    DataArray& data = actual[index].data;
    const DataArray& own = arrays_[index].data;
    if (!actual[index].output && !arrays_[index].output) continue;
    if (data.bytes.size() != own.bytes.size()) {
      if (is_scratch(index) || (!actual[index].changed() && !arrays_[index].changed())) continue;
      return fmt::format("{} has {}, and the reference's has {}", actual[index].name,
                         format_count(data.bytes.size(), "byte"), format_count(own.bytes.size()));
    }
    has_result = has_result || arrays_[index].changed();
    if (data.bytes == own.bytes) continue;
    data.type = own.type;
    const auto expected = std::ranges::find(recording_.expected, index, &ExpectedOutput::buffer);
    wanted.push_back(expected != recording_.expected.end() ? *expected : ExpectedOutput{index, own});
    digests += fmt::format("{} {} ", index, digest(data.bytes.view()));
  }
  if (!has_result && std::ranges::any_of(arrays_, &NamedArray::changed))
    return "none of its outputs has the size of the reference's";
  if (const std::lock_guard lock(mutex_); wanted.empty() || accepted_.contains(digests)) return {};
  std::string text = first_difference(compare_with(actual, wanted, recording_.tolerance, {}));
  if (const std::lock_guard lock(mutex_); text.empty()) accepted_.insert(digests);
  return text;
}

}  // namespace clscope
