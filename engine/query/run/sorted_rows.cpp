#include "engine/query/run/sorted_rows.h"

#include "engine/job/parallel_sort.h"

namespace clscope::query {

SortedRows::SortedRows(std::span<const SortKey> keys, const Projection& projection, std::size_t expected_rows)
    : values_in_row_(projection.program.outputs) {
  std::size_t word = 0;
  int used = 0;
  const auto add_field = [&](int value, int present, bool flipped, int bits) {
    if (bits <= 0) return;
    if (used + bits > 64) {
      ++word;
      used = 0;
    }
    used += bits;
    fields_.push_back({value, present, flipped ? UINT64_MAX >> (64 - bits) : 0, word, bits});
  };
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const auto& [low, high, present, coding] = projection.outputs[i];
    if (present >= 0) add_field(present, -1, !keys[i].nulls_first, 1);
    add_field(high, present, keys[i].descending, coding.bits - 64);
    add_field(low, present, keys[i].descending, std::min(coding.bits, 64));
  }
  width_ = word == 0 ? 0 : word + 1;
  reserve_huge(entries_, expected_rows);
  reserve_huge(rest_, expected_rows * width_);
}

void SortedRows::add(std::span<const std::uint64_t> rows, std::span<const std::uint64_t> values) {
  const std::size_t first = size();
  entries_.resize(first + rows.size());
  rest_.resize(size() * width_);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    entries_[first + i].item = width_ == 0 ? rows[i] : (first + i) * width_;
    if (width_ > 0) rest_[(first + i + 1) * width_ - 1] = rows[i];
  }
  for (const Field field : fields_) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const std::uint64_t* row = &values[i * values_in_row_];
      std::uint64_t& word =
          field.word == 0 ? entries_[first + i].key : rest_[(first + i) * width_ + field.word - 1];
      const bool counts = field.present < 0 || row[field.present] != 0;
      word = word << (field.bits % 64) | (counts ? row[field.value] ^ field.flip : 0);
    }
  }
}

bool SortedRows::sorts_before(const Keyed& a, const Keyed& b) const {
  if (a.key != b.key) return a.key < b.key;
  if (width_ == 0) return a.item < b.item;
  return std::ranges::lexicographical_compare(std::span(rest_).subspan(a.item, width_),
                                              std::span(rest_).subspan(b.item, width_));
}

std::uint64_t SortedRows::keep_first(std::size_t most) {
  std::nth_element(entries_.begin(), entries_.begin() + static_cast<std::ptrdiff_t>(most) - 1, entries_.end(),
                   [this](const Keyed& a, const Keyed& b) { return sorts_before(a, b); });
  entries_.resize(most);
  is_shuffled_ = true;
  std::vector<std::uint64_t> rest;
  for (std::size_t i = 0; width_ > 0 && i < most; ++i) {
    const auto words = std::span(rest_).subspan(std::exchange(entries_[i].item, rest.size()), width_);
    rest.insert(rest.end(), words.begin(), words.end());
  }
  rest_ = std::move(rest);
  return row_of(entries_.back());
}

std::vector<std::uint64_t> SortedRows::in_order(const Progress& progress) {
  std::uint64_t differences = 0;
  for (const Keyed& entry : entries_) differences |= entry.key ^ entries_.front().key;
  radix_sort(entries_, bit_width(differences), progress);
  // What is left are the runs of one first word.
  for (auto first = entries_.begin(), end = first; (width_ > 0 || is_shuffled_) && first != entries_.end();
       first = end) {
    end = std::find_if(first, entries_.end(), [&](const Keyed& entry) { return entry.key != first->key; });
    if (end - first > 1)
      parallel_sort(first, end, [this](const Keyed& a, const Keyed& b) { return sorts_before(a, b); });
  }
  std::vector<std::uint64_t> rows;
  reserve_huge(rows, size());
  for (const Keyed& entry : entries_) rows.push_back(row_of(entry));
  return rows;
}

}  // namespace clscope::query
