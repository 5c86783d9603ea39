// Context and Program without a driver, whose own threads ThreadSanitizer could not follow.
// A program's binary and its build log are its source.
#pragma once

#include <functional>
#include <string>

namespace clscope::test {

// Called inside each compilation, with the source.
inline std::function<void(const std::string&)> while_compiling;
// Called inside each load, with the binary.
inline std::function<void(const std::string&)> while_loading;
// Gives a binary's machine code.
inline std::function<std::string(const std::string&)> while_assembling;

}  // namespace clscope::test
