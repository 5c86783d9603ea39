#include "engine/query/launch/groups.h"

#include <algorithm>
#include <bit>

#include "engine/job/radix_sort.h"

namespace clscope::query {
namespace {

constexpr std::uint32_t kKeyWordMask = (1U << kKeyWordBits) - 1;

constexpr std::uint64_t kCellsAtOnce = 1 << 16;

}  // namespace

Groups::Groups(const GroupPlan& plan)
    : plan_(&plan),
      key_words_(std::max(plan.program.key_words, 1)),
      width_(plan.cell_words.size()),
      places_(plan.is_hashed() ? 16 : std::size_t{1} << plan.key_bits) {}

std::size_t Groups::first_place(const std::uint32_t* key) const {
  if (!plan_->is_hashed()) return key[0];
  std::uint64_t hash = 0;
  for (std::size_t word = 0; word < key_words_; ++word)
    hash = (std::rotl(hash, 29) ^ key[word]) * 0xff51'afd7'ed55'8ccd;
  return hash >> (64 - std::countr_zero(places_.size()));
}

void Groups::reserve(std::size_t groups) {
  if (groups > INT32_MAX) throw Error("this query has more than 2,147,483,647 groups");
  if (groups * key_words_ > keys_.capacity()) {
    keys_.reserve(std::max(groups, size() + size() / 2) * key_words_);
    cells_.reserve(keys_.capacity() / key_words_ * width_);
  }
  if (!plan_->is_hashed() || 2 * groups <= places_.size()) return;
  places_.assign(std::bit_ceil(2 * groups), 0);
  for (std::uint32_t group = 0; group < size(); ++group) {
    std::size_t place = first_place(&keys_[group * key_words_]);
    while (places_[place] != 0) place = (place + 1) & (places_.size() - 1);
    places_[place] = group + 1;
  }
}

std::size_t Groups::find_or_add(const std::uint32_t* key) {
  std::size_t place = first_place(key);
  for (; places_[place] != 0; place = (place + 1) & (places_.size() - 1)) {
    const std::size_t group = places_[place] - 1;
    if (!plan_->is_hashed() || std::equal(key, key + key_words_, &keys_[group * key_words_])) return group;
  }
  keys_.insert(keys_.end(), key, key + key_words_);
  cells_.resize(cells_.size() + width_);
  places_[place] = static_cast<std::uint32_t>(size());
  return places_[place] - 1;
}

template <class Cell>
void Groups::merge(std::size_t group, const Cell* cells) {
  Int128* own = &cells_[group * width_];
  for (std::size_t cell = 0; cell < width_;) {
    const auto words = static_cast<std::size_t>(plan_->cell_words[cell]);
    if (words == 0) {
      own[cell] += cells[cell];
    } else if (std::lexicographical_compare(own + cell, own + cell + words, cells + cell,
                                            cells + cell + words)) {
      std::copy_n(cells + cell, words, own + cell);
    }
    cell += std::max<std::size_t>(words, 1);
  }
}

void Groups::add_table(std::uint64_t slots, std::uint64_t most_groups, const TableReader& read) {
  // The keys of one table differ, so they need an index only once a second table arrives.
  const bool is_first = size() == 0 && plan_->is_hashed();
  if (is_first) places_.clear();
  if (size() == 0) {
    reserve_huge(keys_, std::min(slots, most_groups) * key_words_);
    reserve_huge(cells_, std::min(slots, most_groups) * width_);
  }
  std::vector<std::int64_t> cells;
  const std::uint64_t at_once = kCellsAtOnce / width_ + 1;
  for (std::uint64_t first = 0; first < slots; first += at_once) {
    cells.resize(std::min(at_once, slots - first) * width_);
    read(first * width_, cells);
    add_slots(cells, first, is_first);
  }
}

void Groups::add_slots(std::span<const std::int64_t> table, std::uint64_t first_slot, bool is_first) {
  const std::size_t slots = table.size() / width_;
  // Used slots are listed without a branch, which a half-empty table would mispredict.
  std::vector<std::uint32_t> used(slots + 1);
  std::size_t count = 0;
  for (std::size_t slot = 0, rows = plan_->rows; slot < slots; ++slot, rows += width_) {
    used[count] = static_cast<std::uint32_t>(slot);
    count += table[rows] != 0 ? 1 : 0;
  }
  if (!is_first) reserve(plan_->is_hashed() ? size() + count : count);
  std::vector<std::uint32_t> key(key_words_);
  for (const std::uint64_t slot : std::span(used).first(count)) {
    const std::int64_t* cells = &table[slot * width_];
    for (std::size_t word = 0; word < key_words_; ++word) {
      const std::uint64_t pair = plan_->is_hashed() ? cells[word / 2] : first_slot + slot;
      key[word] = pair >> word % 2 * 32 & kKeyWordMask;
      if (is_first) keys_.push_back(key[word]);
    }
    if (is_first) {
      cells_.insert(cells_.end(), cells, cells + width_);
    } else {
      merge(find_or_add(key.data()), cells);
    }
  }
}

void Groups::add_groups(const Groups& other) {
  reserve(size() + other.size());
  for (std::size_t group = 0; group < other.size(); ++group) {
    merge(find_or_add(&other.keys_[group * key_words_]), other.cells(group).data());
  }
}

std::span<Int128> Groups::only_group() {
  const std::uint32_t key = 0;
  const std::size_t group = find_or_add(&key);
  return {&cells_[group * width_], width_};
}

UInt128 Groups::wide_bits(std::size_t group, int start, int count) const {
  UInt128 bits = 0;
  for (int taken = 0; taken < count; taken += kKeyWordBits - (start + taken) % kKeyWordBits) {
    const int bit = start + taken;
    bits |= UInt128{keys_[(group + 1) * key_words_ - 1 - bit / kKeyWordBits] >> bit % kKeyWordBits} << taken;
  }
  return count == 128 ? bits : bits & ((UInt128{1} << count) - 1);
}

bool Groups::differ_only_in_last_key(std::size_t one, std::size_t other) const {
  int ignored = plan_->keys.back().bits();
  for (std::size_t word = key_words_; word-- > 0; ignored -= kKeyWordBits) {
    const std::uint32_t difference = keys_[one * key_words_ + word] ^ keys_[other * key_words_ + word];
    if (difference >> std::clamp(ignored, 0, kKeyWordBits) != 0) return false;
  }
  return true;
}

std::vector<std::uint32_t> Groups::in_order(const std::function<bool(std::uint32_t group)>& keeps) const {
  std::vector<std::uint32_t> order;
  if (!plan_->is_hashed()) {
    for (const std::uint32_t place : places_) {
      if (place != 0 && (!keeps || keeps(place - 1))) order.push_back(place - 1);
    }
    return order;
  }
  std::vector<Keyed> leading;
  reserve_huge(leading, size());
  for (std::uint32_t group = 0; group < size(); ++group) {
    if (!keeps || keeps(group)) leading.push_back({leading_words(group), group});
  }
  order.reserve(leading.size());
  radix_sort(leading, plan_->key_bits - std::max(plan_->program.key_words - 2, 0) * kKeyWordBits);
  for (const Keyed& entry : leading) order.push_back(static_cast<std::uint32_t>(entry.item));
  const auto by_key = [&](std::uint32_t a, std::uint32_t b) {
    return std::ranges::lexicographical_compare(std::span(keys_).subspan(a * key_words_, key_words_),
                                                std::span(keys_).subspan(b * key_words_, key_words_));
  };
  for (std::size_t first = 0, end = 0; key_words_ > 2 && first < order.size(); first = end) {
    while (end < order.size() && leading[end].key == leading[first].key) ++end;
    std::ranges::sort(std::span(order).subspan(first, end - first), by_key);
  }
  return order;
}

}  // namespace clscope::query
