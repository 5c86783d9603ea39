#include "engine/child/filler_parameter.h"

#include "engine/child/source/tokens.h"

namespace clscope {

std::string with_filler_parameters(std::string_view source) {
  const std::vector<std::string_view> tokens = tokens_of(source);
  std::string filled;
  std::size_t copied = 0;
  bool in_kernel_head = false;
  for (std::size_t at = 1; at < tokens.size(); ++at) {
    const std::string_view before = tokens[at - 1];
    if (before == "kernel" || before == "__kernel") in_kernel_head = true;
    if (before == "{" || before == ";") in_kernel_head = false;
    const bool says_void = before == "void" && at > 1 && tokens[at - 2] == "(";
    if (!in_kernel_head || tokens[at] != ")" || (before != "(" && !says_void)) continue;
    const std::size_t start = (says_void ? before : tokens[at]).data() - source.data();
    filled.append(source.substr(copied, start - copied)).append("int ").append(kFillerParameter);
    copied = start + (says_void ? before.size() : 0);
  }
  return filled.append(source.substr(copied));
}

}  // namespace clscope
