// The names and types of a captured kernel's parameters.
#pragma once

#include "engine/capture/capture.h"

namespace clscope::capture {

// What the driver told. Without -cl-kernel-arg-info it tells nothing, so they are then read from the source
// as it is written; the list is empty where macros hide them or there is no source. Reads the file.
std::vector<Parameter> parameters_of(const Capture& capture, const Launch& launch);

// Those of the first definition of that kernel with `count` parameters.
std::vector<Parameter> written_parameters(std::string_view source, std::string_view kernel,
                                          std::size_t count);

// The compile steps of a linked program; otherwise the build itself.
std::vector<Index> builds_with_code(const Capture& capture, Index build);

}  // namespace clscope::capture
