// The flags that say how files are read, shared by the commands that load tables.
#pragma once

#include <deque>

#include "app/cli/command.h"
#include "engine/import/import.h"

namespace clscope::cli {

// The options write into this object, so it must stay where it is.
class ImportFlags {
 public:
  void add_to(std::vector<Option>& options);

  // Throws UsageError for a bad value.
  ImportOptions options() const;

 private:
  std::deque<std::vector<std::string>> values_;  // for each import setting
};

// Imports the files as one table, and prints the warnings with the flags that answer them.
ImportedTable import_and_warn(const std::vector<std::filesystem::path>& paths, const ImportOptions& options,
                              const Progress& progress);

}  // namespace clscope::cli
