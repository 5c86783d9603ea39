// Guesses what a macro expands to, so that a header which is named through one can be found.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace clscope {

class MacroTable {
 public:
  void define(std::string_view line);  // what follows #define

  // Conditions are not evaluated, so a macro with several definitions gives several texts.
  std::set<std::string> expansions(std::string_view text);

 private:
  struct Macro {
    std::vector<std::string> parameters;  // none unless it has brackets
    std::string body;
  };
  class Expander;

  std::multimap<std::string, Macro, std::less<>> macros_;
  std::ptrdiff_t work_left_ = 1 << 22;  // in characters, for all expansions together
};

}  // namespace clscope
