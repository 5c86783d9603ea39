// The OpenCL C files under kernels/ and resources/, embedded at build time.
#pragma once

#include <string_view>
#include <vector>

#include "engine/job/error.h"

namespace clscope {

struct EmbeddedFile {
  std::string_view path;  // from the repository's root: "kernels/select.cl"
  std::string_view text;
};

const std::vector<EmbeddedFile>& embedded_files();

inline std::string_view embedded_file(std::string_view path) {
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.path == path) return file.text;
  }
  throw Error("no built-in file is called " + std::string(path));
}

}  // namespace clscope
