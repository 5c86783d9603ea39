// Finds a capture file's chunks, also past holes and damage, and gives their bytes.
#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/capture/format/layout.h"
#include "engine/job/progress.h"
#include "engine/system/files/descriptor.h"

namespace clscope::capture {

// The file is read, not mapped, so nothing that happens to it meanwhile can crash the reader.
class ChunkFile {
 public:
  struct Chunk {
    ChunkHeader header;
    std::uint64_t offset = 0;  // of its bytes
  };

  // Throws Error unless it is a capture of a known version.
  ChunkFile(const std::filesystem::path& path, const Progress& progress);

  const FileHeader& header() const { return header_; }
  const std::vector<Chunk>& record_chunks() const { return record_chunks_; }
  const std::map<Digest, Chunk>& blobs() const { return blobs_; }
  // Whether clscope is still recording into it.
  bool is_live() const { return live_; }
  // Whether its recording is over, and the path still names it, unchanged.
  bool is_final_at(const std::filesystem::path& path) const;
  bool is_cut() const { return cut_; }
  bool is_damaged() const { return damaged_; }

  // Nothing where they are damaged. Of a cut chunk, what there is.
  std::optional<std::string> bytes_of(const Chunk& chunk) const;
  // The same, but they stay for as long as this object does.
  std::optional<std::string_view> hold(const Chunk& chunk);

  // Checked against its digest. Throws Error.
  std::string blob(const Digest& digest) const;

 private:
  std::string read_at(std::uint64_t offset, std::uint64_t bytes) const;
  std::uint64_t next_chunk(std::uint64_t offset, const Progress& progress);

  std::string name_;
  Descriptor file_;
  std::uint64_t size_ = 0;
  std::array<std::int64_t, 4> stamp_{};
  FileHeader header_;
  std::vector<Chunk> record_chunks_;
  std::map<Digest, Chunk> blobs_;
  std::deque<std::string> held_;
  bool live_ = false, cut_ = false, damaged_ = false;
};

}  // namespace clscope::capture
