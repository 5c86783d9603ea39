// Counts the lines of delimited text that were not read as they stand, and words the warnings about them.
#pragma once

#include <algorithm>
#include <array>

#include "engine/import/import.h"

namespace clscope {

struct Occurrences {
  std::uint64_t count = 0;
  std::uint64_t first_line = ~std::uint64_t{0};

  void add(const Occurrences& more) {
    count += more.count;
    first_line = std::min(first_line, more.first_line);
  }
};

enum class Oddity : std::uint8_t {
  Empty,
  Uneven,
  Short,
  Remark,
  Padded,
  CutOff,
  Nuls,
  Swallowing,
  Header,
  Rule,
  Comment,
  Message
};

struct Oddities {
  std::array<Occurrences, static_cast<std::size_t>(Oddity::Message) + 1> all;

  Occurrences& operator[](Oddity oddity) { return all[static_cast<std::size_t>(oddity)]; }
  void add(const Oddities& more) {
    for (std::size_t i = 0; i < all.size(); ++i) all[i].add(more.all[i]);
  }
};

void warn_of(Oddities oddities, const std::string& file, const ImportOptions& options,
             std::vector<ImportWarning>& warnings);

}  // namespace clscope
