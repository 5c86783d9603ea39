// The place in a source file that a line of a build log points to.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace clscope {

struct SourceLocation {
  std::string file;  // of an included file; empty for the program's own source
  int line = 0;      // from 1
  int column = 0;    // from 1; 0 where the log gives none

  bool operator==(const SourceLocation&) const = default;
};

std::optional<SourceLocation> find_source_location(std::string_view log_line);

}  // namespace clscope
