// Linked histograms have conditions that differ in one part each. This finds the parts that they share.
#pragma once

#include "engine/query/launch/pass.h"

namespace clscope::query {

// Filters in which each part of `conditions` stands once, and whose `narrows` say which condition needs them.
std::vector<Filter> shared_filters(std::span<const std::span<const SelectStep>> conditions);

}  // namespace clscope::query
