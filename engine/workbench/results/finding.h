// What the compiler, Oclgrind or a canary found wrong with a kernel, and where.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/cache/program_source.h"
#include "engine/console/source_location.h"

namespace clscope {

struct Finding {
  SourceLocation location;  // line 0 where it has none
  std::string message;
  bool warning = false;
  std::uint64_t count = 1;  // of the same finding, from other work-items

  // "scale.cl:4:17: error: ...", with `own_name` for the program's own source.
  std::string text(std::string_view own_name) const;
};

// The log with `own_name` in place of the driver's name for the program's own source.
std::string with_own_name(std::string_view log, std::string_view own_name);

// The line that includes a file of that name; 0 for none.
int include_line(std::string_view source, const std::string& file);

// The errors and warnings of a build log.
std::vector<Finding> findings_in_build_log(std::string_view log, const ProgramSource& program);

}  // namespace clscope
