#include "engine/query/run/shared_filters.h"

#include <algorithm>

namespace clscope::query {
namespace {

// One step, or the steps of one OR.
std::span<const SelectStep> first_part(std::span<const SelectStep> steps) {
  std::size_t length = 0;
  for (int open = 0; length == 0 || open > 0; ++length) {
    open += static_cast<int>(steps[length].kind == StepKind::Either) -
            static_cast<int>(steps[length].kind == StepKind::EndEither);
  }
  return steps.first(length);
}

}  // namespace

std::vector<Filter> shared_filters(std::span<const std::span<const SelectStep>> conditions) {
  std::vector<Filter> parts;
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    for (std::span<const SelectStep> rest = conditions[i]; !rest.empty();) {
      const std::span<const SelectStep> steps = first_part(rest);
      rest = rest.subspan(steps.size());
      auto part = std::ranges::find_if(
          parts, [&](const Filter& known) { return std::ranges::equal(known.steps, steps); });
      if (part == parts.end())
        part = parts.insert(part, {{steps.begin(), steps.end()}, std::vector<bool>(conditions.size())});
      part->narrows[i] = true;
    }
  }
  // Parts that the same conditions need share one mask.
  std::vector<Filter> filters;
  for (Filter& part : parts) {
    const auto same = std::ranges::find(filters, part.narrows, &Filter::narrows);
    if (same == filters.end()) {
      filters.push_back(std::move(part));
    } else {
      same->steps.insert(same->steps.end(), part.steps.begin(), part.steps.end());
    }
  }
  return filters;
}

}  // namespace clscope::query
