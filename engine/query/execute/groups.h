// The groups of a query on the host, merged exactly from the tables of all launches and devices.
#pragma once

#include <span>

#include "engine/query/plan/group_plan.h"

namespace clscope::query {

class Groups {
 public:
  explicit Groups(const GroupPlan& plan);

  // Takes in a table as the aggregate kernel leaves it.
  void add_table(std::span<const std::int64_t> table, std::uint64_t slots);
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
  // The code of one of the plan's keys; nothing for NULL.
  std::optional<UInt128> code(std::size_t group, std::size_t key) const;
  // Its value, written in place.
  void put_value(std::size_t group, std::size_t key, Value& value) const;

  // The groups in the order of their keys, NULLs last.
  std::vector<std::uint32_t> in_order() const;

 private:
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
