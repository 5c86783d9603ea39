// A file in memory that one process appends to and another reads behind it.
#pragma once

#include <cstdint>
#include <string>

#include "engine/system/files/descriptor.h"

namespace clscope {

// It stands in for a pipe, which mixes the long writes of several threads in the middle of a line; PoCL
// prints from each of its threads. What has been read is freed.
class OutputSpool {
 public:
  OutputSpool();

  int descriptor() const { return file_.number(); }
  std::uint64_t unread_bytes() const;
  // Up to a mebibyte; empty where nothing is waiting.
  std::string read_piece();

 private:
  Descriptor file_;
  std::uint64_t read_bytes_ = 0;
};

}  // namespace clscope
