// A file's bytes from the start, decompressed where they are compressed; or those of each file in an archive.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/import/input/input_file.h"

struct archive;
struct z_stream_s;

namespace clscope {

class ByteStream {
 public:
  enum class Of : bool { File, Members };

  // The members are those of a ZIP or tar archive that is not itself compressed.
  ByteStream(const InputFile& file, std::uint64_t max_expansion, Of what = Of::File);

  // "gzip", "zstd", "xz", "bzip2", "lz4" or empty; "archive" for members.
  std::string_view compression() const { return compression_; }

  // Moves on to the next file of the archive, and gives its path; nothing at the end.
  std::optional<std::string> next_member();

  // Fills the buffer, unless the end comes first.
  std::size_t read(std::span<char> buffer);

  // How much of the file itself has been read.
  std::uint64_t file_offset() const;

 private:
  std::size_t read_some(std::span<char> buffer);
  std::size_t inflate_some(std::span<char> buffer);
  [[noreturn]] void refuse_damaged(const char* known_cause = nullptr) const;

  const InputFile& file_;
  std::uint64_t max_expansion_;
  std::string_view compression_;
  std::uint64_t produced_ = 0;
  std::shared_ptr<archive> archive_;
  std::shared_ptr<z_stream_s> gzip_;
  std::vector<char> gzip_input_;
  std::uint64_t gzip_offset_ = 0;
  bool between_gzip_members_ = false;
};

}  // namespace clscope
