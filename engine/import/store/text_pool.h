// Numbers the texts of a column as threads meet them, and sorts them into a dictionary at the end.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <span>

#include "engine/import/store/text_arena.h"
#include "engine/job/progress.h"
#include "engine/table/dictionary.h"

namespace clscope {

class TextPool {
 public:
  // Gives each text an id; a text without data() is skipped. Safe from several threads.
  void intern(std::span<const std::string_view> texts, std::span<std::int64_t> ids);

  // Ends interning. From then on code() gives an id's place in the dictionary.
  std::shared_ptr<const Dictionary> finish(const Progress& progress);
  std::uint32_t code(std::uint64_t id) const { return codes_[id]; }

 private:
  static constexpr std::uint32_t kShards = 16;
  struct Distinct;

  // A hash table of some of the texts, so that threads seldom wait for each other.
  struct Shard {
    struct Slot {
      std::uint32_t hash = 0;
      std::uint32_t id = 0;
      StoredText stored;
    };
    std::mutex mutex;
    std::vector<Slot> slots;
    std::size_t texts = 0;

    void make_room(std::size_t more);
    Slot& slot_for(std::string_view text, std::uint32_t hash);
  };

  static std::vector<Distinct> distinct_of(std::span<const std::string_view> texts,
                                           std::span<std::int64_t> indexes);
  // Returns how many of the entries were new.
  std::size_t look_up(Shard& shard, std::vector<Distinct*>& entries);
  void append_all(std::span<const std::string_view> texts, std::span<std::int64_t> ids);

  TextArena arena_;
  std::array<Shard, kShards> shards_;
  // The texts since the last batch with many repeats. Where hardly any text repeats, looking each up
  // costs more than sorting the few repeats does.
  std::atomic<std::uint64_t> mostly_new_ = 0;
  std::atomic<std::uint64_t> batches_ = 0;
  std::vector<std::uint32_t> codes_;
};

}  // namespace clscope
