// Finds every file that a build might include, so that their contents are part of its key.
#pragma once

#include <vector>

#include "engine/cache/build_identity.h"
#include "engine/cache/program_source.h"

namespace clscope {

struct IncludeScan {
  // Conditions are not evaluated and every folder is searched: a file too many costs only a rebuild.
  std::vector<IncludedFile> files;
  bool has_directives = false;  // so the same source may mean another program later
  bool complete = true;         // false where a macro names the file, or there are too many
  bool mentions_printf = false;

  bool operator==(const IncludeScan&) const = default;
};

IncludeScan scan_includes(const ProgramSource& source);

}  // namespace clscope
