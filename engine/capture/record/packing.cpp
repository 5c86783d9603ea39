#include "engine/capture/record/packing.h"

#include <zstd.h>

#include "engine/capture/read/chunk_file.h"
#include "engine/capture/read/each_record.h"
#include "engine/capture/record/symbols.h"
#include "engine/system/files/file_replacement.h"

namespace clscope::capture {
namespace {

class Packer {
 public:
  Packer() {
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
  }

  void add(ChunkHeader header, std::string_view bytes) {
    std::string& chunk = chunks.emplace_back(chunk_bytes(ZSTD_compressBound(bytes.size())), '\0');
    header.used = bytes.size();
    header.compressed = 1;
    header.capacity = ZSTD_compress2(context_.get(), chunk.data() + sizeof header,
                                     chunk.size() - sizeof header, bytes.data(), bytes.size());
    if (ZSTD_isError(header.capacity) != 0) throw Error(ZSTD_getErrorName(header.capacity));
    header.check = header.own_check();
    std::memcpy(chunk.data(), &header, sizeof header);
    chunk.resize(chunk_bytes(header.capacity));
    chunk.shrink_to_fit();
    end += chunk.size();
  }

  std::vector<std::string> chunks;
  std::uint64_t end = kHeaderBytes;

 private:
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context_{ZSTD_createCCtx(), ZSTD_freeCCtx};
};

}  // namespace

void pack_capture(const std::filesystem::path& path) {
  const ChunkFile file(path, {});
  Packer packer;
  Symbols symbols;
  std::string named_stacks;
  for (const ChunkFile::Chunk& chunk : file.record_chunks()) {
    const std::string bytes = file.bytes_of(chunk).value_or("");
    packer.add(chunk.header, bytes);
    each_record(bytes, [&]<class R>(R& record, const char* /*start*/) {
      if constexpr (std::is_same_v<R, record::Stack>) {
        if (named_stacks.size() > kLargestRecordChunk / 2) return;
        for (Frame& frame : record.frames) symbols.name(frame);
        named_stacks += static_cast<char>(tag_of<R>()) + encoded(record);
      }
    });
  }
  packer.add({}, named_stacks);
  // Last, so that a cut file loses buffers' contents before it loses calls, and the largest first.
  std::multimap<std::uint64_t, const ChunkFile::Chunk*> blobs;
  for (const auto& blob : file.blobs()) blobs.emplace(blob.second.header.used, &blob.second);
  for (const auto& blob : blobs) packer.add(blob.second->header, file.bytes_of(*blob.second).value_or(""));

  FileHeader header = file.header();
  header.end = packer.end;
  std::string head(reinterpret_cast<const char*>(&header), sizeof header);
  head.resize(kHeaderBytes);
  FileReplacement packed(path);
  packed.write(head);
  for (const std::string& chunk : packer.chunks) packed.write(chunk);
  packed.commit();
}

}  // namespace clscope::capture
