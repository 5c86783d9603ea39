#include "engine/query/finish/group_rows.h"

#include <algorithm>
#include <numeric>

#include "engine/query/scalar/evaluate.h"

namespace clscope::query {

GroupRows::GroupRows(const BoundQuery& query, std::size_t groups)
    : query_(query), width_(std::max<std::size_t>(query.outputs.size() + query.order.size(), 1)) {
  if (query.limit && !query.distinct && *query.limit < groups / 16 && query.offset < groups / 16)
    most_ = std::max<std::size_t>(query.offset + *query.limit, 1);
  const bool keeps_all = query.having == nullptr && most_ == SIZE_MAX;
  if (keeps_all) values_.reserve(groups * width_);
  const std::size_t slots = query.keys.size() + query.aggregates.size();
  const auto is_own_slot = [&](const Expr& output) {
    return output->op == Op::Slot && output->index == &output - query.outputs.data();
  };
  const bool is_in_place = keeps_all && query.outputs.size() == slots && width_ == slots &&
                           std::ranges::all_of(query.outputs, is_own_slot);
  if (is_in_place) {
    values_.resize(groups * width_);
  } else {
    slots_.resize(std::max<std::size_t>(slots, 1));
  }
}

std::span<Value> GroupRows::next_slots() {
  if (!slots_.empty()) return slots_;
  return std::span(values_).subspan(added_++ * width_, width_);
}

void GroupRows::add() {
  if (slots_.empty() || surely_comes_late()) return;
  if (query_.having != nullptr && evaluate(*query_.having, slots_) != Value{true}) return;
  for (Expr output : query_.outputs) {
    if (output->op == Op::Slot) {
      values_.push_back(slots_[output->index]);
    } else {
      values_.push_back(evaluate(*output, slots_));
    }
  }
  for (const SortKey& key : query_.order) values_.push_back(evaluate(*key.value, slots_));
  if (size() / 2 > most_) keep_first();
}

// They stay in the order of their keys, which settles ties.
void GroupRows::keep_first() {
  std::vector<std::size_t> rows = distinct_rows();
  std::nth_element(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(most_) - 1, rows.end(),
                   [this](std::size_t left, std::size_t right) { return sorts_before(left, right); });
  rows.resize(most_);
  const std::size_t last = rows.back();
  std::ranges::sort(rows);
  for (std::size_t i = 0; i < most_; ++i) {
    if (rows[i] == last) last_ = i;
    if (rows[i] != i)
      std::move(&values_[rows[i] * width_], &values_[rows[i] * width_] + width_, &values_[i * width_]);
  }
  values_.resize(most_ * width_);
}

// Most groups lose by their first key, and need no row.
bool GroupRows::surely_comes_late() const {
  if (!last_) return false;
  if (query_.order.empty()) return true;
  const SortKey& key = query_.order[0];
  const Value& last = values_[*last_ * width_ + query_.outputs.size()];
  if (key.value->op != Op::Slot || is_null(last) || is_null(slots_[key.value->index])) return false;
  const auto order = compare(slots_[key.value->index], last);
  return std::is_eq(order) ? query_.order.size() == 1 : std::is_lt(order) == key.descending;
}

std::vector<std::size_t> GroupRows::distinct_rows() const {
  std::vector<std::size_t> rows(size());
  std::iota(rows.begin(), rows.end(), 0);
  if (!query_.distinct) return rows;
  const auto order = [&](std::size_t left, std::size_t right) {
    const Value* a = &values_[left * width_];
    const Value* b = &values_[right * width_];
    return std::lexicographical_compare_three_way(a, a + query_.outputs.size(), b, b + query_.outputs.size(),
                                                  compare);
  };
  std::stable_sort(rows.begin(), rows.end(),
                   [&](std::size_t a, std::size_t b) { return std::is_lt(order(a, b)); });
  rows.erase(std::unique(rows.begin(), rows.end(),
                         [&](std::size_t a, std::size_t b) { return std::is_eq(order(a, b)); }),
             rows.end());
  return rows;
}

bool GroupRows::sorts_before(std::size_t left, std::size_t right) const {
  for (std::size_t i = 0; i < query_.order.size(); ++i) {
    const Value& a = values_[left * width_ + query_.outputs.size() + i];
    const Value& b = values_[right * width_ + query_.outputs.size() + i];
    if (is_null(a) != is_null(b)) return is_null(a) == query_.order[i].nulls_first;
    if (const auto order = compare(a, b); std::is_neq(order))
      return std::is_lt(order) != query_.order[i].descending;
  }
  return left < right;
}

std::vector<Value> GroupRows::finish() && {
  if (query_.order.empty() && !query_.distinct && query_.offset == 0 &&
      query_.limit.value_or(size()) >= size()) {
    return std::move(values_);
  }
  std::vector<std::size_t> rows = distinct_rows();
  const std::size_t first = std::min<std::size_t>(query_.offset, rows.size());
  const std::size_t end = std::min<std::size_t>(first + query_.limit.value_or(rows.size()), rows.size());
  const auto before = [this](std::size_t left, std::size_t right) { return sorts_before(left, right); };
  const auto last = rows.begin() + static_cast<std::ptrdiff_t>(end);
  if (end < rows.size() / 16) {
    std::partial_sort(rows.begin(), last, rows.end(), before);
  } else if (!std::is_sorted(rows.begin(), rows.end(), before)) {
    std::sort(rows.begin(), rows.end(), before);
  }
  std::vector<Value> result;
  result.reserve((end - first) * query_.outputs.size());
  for (std::size_t i = first; i < end; ++i) {
    std::move(&values_[rows[i] * width_], &values_[rows[i] * width_] + query_.outputs.size(),
              std::back_inserter(result));
  }
  return result;
}

}  // namespace clscope::query
