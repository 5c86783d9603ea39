#include "engine/query/finish/contenders.h"

#include <algorithm>

namespace clscope::query {

// False if a key may be NULL or has no bounds.
bool Contenders::read_keys(std::span<const BoundedValue> slots) {
  if (!query_.limit || query_.having != nullptr || query_.distinct) return false;
  for (std::size_t i = 0; i < query_.order.size(); ++i) {
    const SortKey& key = query_.order[i];
    const BoundedValue computed =
        key.value->op == Op::Slot ? BoundedValue{} : evaluate_bounds(*key.value, slots);
    const BoundedValue& bounds = key.value->op == Op::Slot ? slots[key.value->index] : computed;
    if (is_null(bounds.low) || is_null(bounds.high) || (bounds.may_be_null && key.nulls_first)) return false;
    best_[i] = key.descending ? bounds.high : bounds.low;
    worst_[i] = key.descending ? bounds.low : bounds.high;
    if (bounds.may_be_null) worst_[i] = Null{};
  }
  return true;
}

bool Contenders::sorts_before(const Row& a, const Row& b) const {
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (const auto order = compare(a[i], b[i]); std::is_neq(order))
      return std::is_lt(order) != query_.order[i].descending;
  }
  return false;
}

bool Contenders::is_full() const {
  return !leaders_.empty() && leaders_.size() >= query_.offset + query_.limit.value_or(0);
}

bool Contenders::drops(std::span<const BoundedValue> slots, bool surely_exists) {
  if (!read_keys(slots)) return false;
  if (is_full() && !sorts_before(best_, leaders_.front())) return true;
  if (!surely_exists || std::ranges::any_of(worst_, is_null)) return false;
  const auto before = [this](const Row& a, const Row& b) { return sorts_before(a, b); };
  const bool was_full = is_full();
  if (was_full && !sorts_before(worst_, leaders_.front())) return false;
  if (was_full) std::ranges::pop_heap(leaders_, before);
  (was_full ? leaders_.back() : leaders_.emplace_back()) = worst_;
  std::ranges::push_heap(leaders_, before);
  return false;
}

bool Contenders::drops_in_the_end(std::span<const BoundedValue> slots) {
  if (!is_full()) return false;
  // Most groups lose by their first key, which then needs no copy.
  if (const SortKey* key = query_.order.data(); !query_.order.empty() && key->value->op == Op::Slot) {
    const auto& [low, high, may_be_null] = slots[key->value->index];
    if (is_null(low) || is_null(high) || (may_be_null && key->nulls_first)) return false;
    const auto order = compare(leaders_.front()[0], key->descending ? high : low);
    if (std::is_neq(order)) return std::is_lt(order) != key->descending;
  }
  return read_keys(slots) && sorts_before(leaders_.front(), best_);
}

}  // namespace clscope::query
