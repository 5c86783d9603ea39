// Where a table comes from: enough to load it again.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/import/import_options.h"

namespace clscope {

struct TableSource {
  std::string name;                          // empty to have one made from the file's
  std::vector<std::filesystem::path> files;  // none for the generated sample
  ImportOptions options;
  bool operator==(const TableSource&) const = default;
};

}  // namespace clscope
