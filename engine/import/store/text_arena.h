// Holds texts one after another, each with its id, at addresses that never change.
#pragma once

#include <cstdint>
#include <cstring>
#include <mutex>
#include <string_view>
#include <vector>

#include "engine/system/memory/pages.h"

namespace clscope {

// Points at an id of four bytes, a length of one byte (or kLong and four more), and the text.
class StoredText {
 public:
  explicit StoredText(const char* start = nullptr) : start_(start) {}

  static std::size_t bytes_for(std::string_view text) { return (text.size() < kLong ? 5 : 9) + text.size(); }

  // Moves `at` past what it writes.
  static StoredText write(char*& at, std::uint32_t id, std::string_view text) {
    char* const start = at;
    const auto size = static_cast<std::uint32_t>(text.size());
    std::memcpy(start, &id, sizeof id);
    start[4] = static_cast<char>(size < kLong ? size : kLong);
    if (size >= kLong) std::memcpy(start + 5, &size, sizeof size);
    at += bytes_for(text);
    std::memcpy(at - size, text.data(), size);
    return StoredText(start);
  }

  const char* address() const { return start_; }
  std::uint32_t id() const { return word_at(0); }
  std::string_view text() const {
    const auto size = static_cast<unsigned char>(start_[4]);
    return size < kLong ? std::string_view(start_ + 5, size) : std::string_view(start_ + 9, word_at(5));
  }
  void prefetch() const {
    __builtin_prefetch(start_);
    __builtin_prefetch(start_ + 32);
  }

 private:
  static constexpr std::uint32_t kLong = 255;

  std::uint32_t word_at(std::size_t offset) const {
    std::uint32_t word = 0;
    std::memcpy(&word, start_ + offset, sizeof word);
    return word;
  }

  const char* start_;
};

class TextArena {
 public:
  struct Room {
    char* at;
    std::uint32_t first_id;
  };

  // Room for `texts` texts whose bytes_for() add up to `bytes`. The caller fills it. Safe from several
  // threads.
  Room reserve(std::size_t texts, std::size_t bytes);

  // These are for when no thread writes any more.
  std::size_t texts() const { return texts_; }
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const Chunk& chunk : chunks_) {
      const char* const start = static_cast<const char*>(chunk.pages.data());
      for (const char* at = start; at < start + chunk.used; at = StoredText(at).text().end())
        visit(StoredText(at));
    }
  }
  void clear() { chunks_.clear(); }

 private:
  struct Chunk {
    Pages pages;
    std::size_t used = 0;
  };

  std::mutex mutex_;
  std::vector<Chunk> chunks_;
  std::size_t texts_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace clscope
