// Finds every file that a build might include, so that their contents are part of its key.
#pragma once

#include <map>
#include <vector>

#include "engine/cache/build_identity.h"
#include "engine/cache/program_source.h"

namespace clscope {

struct IncludeScan {
  // Conditions are not evaluated and every folder is searched: a file too many costs only a rebuild.
  std::vector<IncludedFile> files;
  bool has_directives = false;  // so the same source may mean another program later
  std::string unknown;          // what the scan cannot account for; such a program is never kept
  std::string unreadable;       // why an include must not reach the compiler: it may never end
  bool mentions_printf = false;

  bool complete() const { return unknown.empty(); }
  bool operator==(const IncludeScan&) const = default;
};

IncludeScan scan_includes(const ProgramSource& source);

// The options with a macro that changes with the included files. NVIDIA's own cache overlooks a changed
// include, but not a changed option.
std::string with_build_mark(const std::string& options, const IncludeScan& scan);

// The text of those files, by the names under which one folder would give them all to the compiler.
std::map<std::string, std::string> included_headers(const ProgramSource& source);

}  // namespace clscope
