// Finds where a block of JSON may end, without parsing it.
#pragma once

#include "engine/import/text/json_shape.h"

namespace clscope {

// The length of the whole records at the start of the block, to the last one's end; 0 if there is none.
std::size_t whole_records_length(const TextBlock& block, JsonShape::Kind kind);

}  // namespace clscope
