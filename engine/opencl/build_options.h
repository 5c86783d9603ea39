// A build's options, taken apart as drivers take them apart.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace clscope {

struct OptionWord {
  std::string value;      // without its quotes
  std::string_view text;  // as it was written
};

// Any white space parts the words, except between quotes.
std::vector<OptionWord> split_options(std::string_view options);

// The values of options such as "-I x" and "-Ix", in their order.
std::vector<std::string> option_values(std::string_view options,
                                       std::initializer_list<std::string_view> flags);

// The words that are neither the specification's options nor known to be harmless. A compiler has options
// that write files and load code, and drivers pass on more than they document.
std::vector<std::string> unusual_options(std::string_view options);

// What drivers add to every build from their variables, such as POCL_EXTRA_BUILD_FLAGS.
std::string options_of_environment();

}  // namespace clscope
