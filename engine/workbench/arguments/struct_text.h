// Structs by their fields, as JSON: {"mass": 2.5, "pos": [1, 2, 3]}, or a list of such.
#pragma once

#include "engine/workbench/arguments/array_text.h"

namespace clscope {

bool is_struct_text(std::string_view text);

// A field that is left out is zero, as in C, and one number fills a vector or an array. Throws LaunchError.
DataArray structs_from_json(std::string_view text, const ClType& type, const ArraySources& sources);

// One element of any type: a number, a list for a vector, an object for a struct with fields. NaN and the
// infinities are strings.
std::string element_json(const DataArray& array, std::size_t element);
// The same with the JSON of each number from elsewhere.
std::string element_json(const ClType& type, const std::function<std::string(std::size_t lane)>& number);

}  // namespace clscope
