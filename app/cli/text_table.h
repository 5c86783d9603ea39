// Rows of text in aligned columns, for people.
#pragma once

#include <string>
#include <vector>

namespace clscope::cli {

struct TextColumn {
  std::string title;
  bool right_aligned = false;
};

// A header, a rule and the rows, each ending in a line break. Control characters are spelled out.
std::string text_table(const std::vector<TextColumn>& columns, std::vector<std::vector<std::string>> rows);

}  // namespace clscope::cli
