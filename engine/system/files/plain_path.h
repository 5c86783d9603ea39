// A name for a folder that survives a driver's splitting of its build options: no blanks, no quotes.
#pragma once

#include <filesystem>
#include <string>

#include "engine/system/files/descriptor.h"

namespace clscope {

// The name is valid while this object lives. It is the folder's own where that is plain already.
class PlainPath {
 public:
  explicit PlainPath(const std::filesystem::path& folder);

  const std::string& name() const { return name_; }
  // `text` with the folder's real name in place of this one.
  std::string restore(std::string text) const;

 private:
  std::string real_;
  std::string name_;
  Descriptor folder_;
};

}  // namespace clscope
