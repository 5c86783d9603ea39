// Numbers the distinct texts of a column as threads meet them, and sorts them into a dictionary at the end.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

#include "engine/job/progress.h"
#include "engine/table/dictionary.h"

namespace clscope {

class TextPool {
 public:
  // Gives each text its id; a text without data() is skipped. Safe from several threads.
  void intern(std::span<const std::string_view> texts, std::span<std::int64_t> ids);

  // Ends interning. From then on code() gives an id's place in the dictionary.
  std::shared_ptr<const Dictionary> finish(const Progress& progress);
  std::uint32_t code(std::uint64_t id) const { return codes_[id]; }

 private:
  static constexpr std::uint32_t kShards = 16;

  // Holds the texts whose ids are the same modulo kShards, so threads seldom wait for each other.
  struct Shard {
    struct Slot {
      std::uint32_t hash = 0;
      std::uint32_t number = 0;  // of the text, from 1
    };
    std::mutex mutex;
    Dictionary texts;  // in the order of their arrival
    std::vector<Slot> slots;

    void make_room(std::size_t more);
    std::uint32_t intern(std::string_view text, std::uint32_t hash);
  };

  std::string_view text(std::uint32_t id) const { return shards_[id % kShards].texts[id / kShards]; }
  std::vector<std::uint32_t> sorted_ids(const Progress& progress) const;

  std::array<Shard, kShards> shards_;
  std::vector<std::uint32_t> codes_;
};

}  // namespace clscope
