// A buffer or an image after a run.
#pragma once

#include <string>
#include <vector>

#include "engine/launch/data_array.h"

namespace clscope {

struct NamedArray {
  std::string name;
  DataArray data;
  bool output = false;                 // a kernel may write it
  bool unchanged = false;              // an output that holds just what it held before
  std::vector<std::string> arguments;  // that it was given to

  bool changed() const { return output && !unchanged; }
};

}  // namespace clscope
