// Sorts stored texts by their bytes, on all cores.
#pragma once

#include <span>

#include "engine/import/store/text_arena.h"
#include "engine/job/progress.h"

namespace clscope {

// Sorting by a few bytes at a time, held here, touches each text once a round and not once a comparison.
struct SortEntry {
  explicit SortEntry(StoredText stored);
  std::uint64_t key;
  StoredText stored;
};

void sort_texts(std::span<SortEntry> entries, const Progress& progress);

}  // namespace clscope
