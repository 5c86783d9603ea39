// A file's bytes from the start, decompressed where they are compressed.
#pragma once

#include <memory>
#include <string_view>

#include "engine/import/input/input_file.h"

namespace clscope {

class ByteStream {
 public:
  ByteStream(const InputFile& file, std::uint64_t max_expansion);
  ~ByteStream();

  // "gzip", "zstd" or empty.
  std::string_view compression() const;

  // Fills the buffer, unless the end comes first.
  std::size_t read(std::span<char> buffer);

  // How much of the file itself has been read.
  std::uint64_t file_offset() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace clscope
