#include "engine/import/store/text_arena.h"

#include <algorithm>
#include <limits>

#include "engine/job/error.h"

namespace clscope {

TextArena::Room TextArena::reserve(std::size_t texts, std::size_t bytes) {
  constexpr std::size_t kSmallestChunk = 16 << 10;
  constexpr std::size_t kLargestChunk = 32 << 20;
  const std::scoped_lock lock(mutex_);
  if (texts_ + texts > std::numeric_limits<std::uint32_t>::max())
    throw Error("A column has more than 4 billion distinct texts.");
  if (chunks_.empty() || chunks_.back().used + bytes > chunks_.back().pages.bytes()) {
    chunks_.push_back({Pages(std::max(bytes, std::clamp(bytes_, kSmallestChunk, kLargestChunk)))});
  }
  Chunk& chunk = chunks_.back();
  const Room room{static_cast<char*>(chunk.pages.data()) + chunk.used, static_cast<std::uint32_t>(texts_)};
  chunk.used += bytes;
  bytes_ += bytes;
  texts_ += texts;
  return room;
}

}  // namespace clscope
