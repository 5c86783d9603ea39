// The groups of a query on the host, merged exactly from the tables of all launches and devices.
#pragma once

#include <span>

#include "engine/query/plan/group_plan.h"

namespace clscope::query {

class Groups {
 public:
  explicit Groups(const GroupPlan& plan);

  // Takes in a table as the aggregate kernel leaves it, in pieces that stay in the cache.
  using TableReader = std::function<void(std::uint64_t first_cell, std::span<std::int64_t> cells)>;
  void add_table(std::uint64_t slots, std::uint64_t most_groups, const TableReader& read);
  void add_groups(const Groups& other);
  // The cells of the one group of a query without keys, which exists even without rows.
  std::span<Int128> only_group();

  std::size_t size() const { return keys_.size() / key_words_; }
  std::span<const Int128> cells(std::size_t group) const { return {&cells_[group * width_], width_}; }
  // Unless it is inlined early, GCC drops the call as having no effect.
  [[gnu::always_inline]] void prefetch(std::size_t group) const {
    __builtin_prefetch(&keys_[group * key_words_]);
    __builtin_prefetch(&cells_[group * width_]);
    __builtin_prefetch(&cells_[(group + 1) * width_ - 1]);
  }
  // The code of one of the plan's keys; nothing for NULL. Inlined, it stays in registers.
  [[gnu::always_inline]] std::optional<UInt128> code(std::size_t group, std::size_t key) const {
    int start = 0;
    for (std::size_t later = key + 1; later < plan_->keys.size(); ++later) start += plan_->keys[later].bits();
    const int count = plan_->keys[key].coding.bits;
    if (plan_->keys[key].nullable && bits(group, start + count, 1) != 0) return std::nullopt;
    return bits(group, start, count);
  }
  void put_value(std::size_t group, std::size_t key, Value& value) const {
    if (const auto found = code(group, key)) return plan_->keys[key].coding.put_value(*found, value);
    value = Null{};
  }
  bool differ_only_in_last_key(std::size_t one, std::size_t other) const;

  // The groups in the order of their keys, NULLs last. `keeps` is asked once for each, in any order.
  std::vector<std::uint32_t> in_order(const std::function<bool(std::uint32_t group)>& keeps = {}) const;

 private:
  // The first two words of a group's key, or its only one.
  std::uint64_t leading_words(std::size_t group) const {
    const std::uint32_t* key = &keys_[group * key_words_];
    return key_words_ == 1 ? key[0] : std::uint64_t{key[0]} << kKeyWordBits | key[1];
  }
  // `count` bits of a group's key, from `start` bits before its end on.
  UInt128 bits(std::size_t group, int start, int count) const {
    if (key_words_ > 2) return wide_bits(group, start, count);
    return leading_words(group) >> start & ((std::uint64_t{1} << count) - 1);
  }
  UInt128 wide_bits(std::size_t group, int start, int count) const;
  void add_slots(std::span<const std::int64_t> table, std::uint64_t first_slot, bool is_first);
  std::size_t find_or_add(const std::uint32_t* key);
  std::size_t first_place(const std::uint32_t* key) const;
  void reserve(std::size_t groups);
  template <class Cell>
  void merge(std::size_t group, const Cell* cells);

  const GroupPlan* plan_;
  std::size_t key_words_;
  std::size_t width_;
  std::vector<std::uint32_t> keys_;
  std::vector<Int128> cells_;
  std::vector<std::uint32_t> places_;  // an open-addressing index of group + 1
};

}  // namespace clscope::query
