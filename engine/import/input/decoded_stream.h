// A text file's bytes as UTF-8, piece by piece.
#pragma once

#include <optional>

#include "engine/import/input/byte_stream.h"
#include "engine/text/encoding.h"

namespace clscope {

class DecodedStream {
 public:
  DecodedStream(const InputFile& file, const ImportOptions& options);

  // A ByteReader. UTF-8 passes unchecked; text in another encoding ends at a fault, with a byte that UTF-8
  // lacks.
  std::size_t read(std::span<char> buffer);

  // Nothing while all has been ASCII, which any of the encodings may start with.
  const std::optional<std::string>& encoding() const { return encoding_; }
  const ByteStream& bytes() const { return bytes_; }

 private:
  void fill_window();
  void use(std::string encoding);

  ByteStream bytes_;
  std::optional<std::string> encoding_;
  std::optional<Converter> converter_;
  std::string unconverted_;
  std::string converted_;
  std::size_t delivered_ = 0;
  bool has_ended_ = false;
};

}  // namespace clscope
