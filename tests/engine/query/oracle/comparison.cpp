#include "tests/engine/query/oracle/comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace clscope::test {
namespace {

std::string_view without_trailing_zeros(std::string_view number) {
  if (number.find('.') == std::string_view::npos || number.find('e') != std::string_view::npos) return number;
  number = number.substr(0, number.find_last_not_of('0') + 1);
  if (number.ends_with('.')) number.remove_suffix(1);
  return number == "-0" ? "0" : number;
}

bool agrees(const Value& actual, const std::string& expected) {
  const std::string text = to_text(actual);
  if (text == expected) return true;
  if (std::holds_alternative<Decimal>(actual))
    return without_trailing_zeros(text) == without_trailing_zeros(expected);
  const auto* number = std::get_if<double>(&actual);
  char* end = nullptr;
  const double other = std::strtod(expected.c_str(), &end);
  if (number == nullptr || expected.empty() || *end != '\0') return false;
  return *number == other ||
         (std::isfinite(other) && std::abs(*number - other) <= 1e-9 * std::abs(other) + 1e-11);
}

// The index of each candidate group, by its keys.
class Groups {
 public:
  explicit Groups(const Bounds& bounds) : columns_(bounds.columns) {
    for (std::size_t group = 0; group < bounds.low.size(); ++group)
      groups_.emplace(key(bounds.low[group]), group);
  }

  // Several where not every key is an output.
  auto with_keys_of(const Row& row) const { return groups_.equal_range(key(row)); }

 private:
  std::string key(Row row) const {
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (columns_.at(i).aggregate) row[i] = Null{};
    }
    return row_text(row);
  }

  std::vector<ResultColumn> columns_;
  std::multimap<std::string, std::size_t> groups_;
};

// Whether some group of `bounds` with the same keys reaches from `low` to `high`. NULL is no bound.
bool encloses(const Bounds& bounds, const Groups& groups, const Row& low, const Row& high) {
  const auto in_order = [](const Value& a, const Value& b) {
    return is_null(a) || is_null(b) || std::is_lteq(compare(a, b));
  };
  const auto [first, last] = groups.with_keys_of(low);
  return std::any_of(first, last, [&](const auto& group) {
    for (std::size_t i = 0; i < low.size(); ++i) {
      if (!in_order(bounds.low[group.second][i], low[i]) || !in_order(high[i], bounds.high[group.second][i]))
        return false;
    }
    return true;
  });
}

std::string bounds_text(const Bounds& bounds, const Groups& groups, const Row& row) {
  const auto [first, last] = groups.with_keys_of(row);
  if (first == last) return fmt::format("the candidates at {} bits", bounds.bits);
  return fmt::format("[{}] to [{}] at {} bits", row_text(bounds.low[first->second]),
                     row_text(bounds.high[first->second]), bounds.bits);
}

}  // namespace

std::vector<std::string> split(std::string_view text, std::string_view separator) {
  std::vector<std::string> parts;
  for (std::size_t end = 0; end != std::string_view::npos;) {
    end = text.find(separator);
    parts.emplace_back(text.substr(0, end));
    if (end != std::string_view::npos) text.remove_prefix(end + separator.size());
  }
  return parts;
}

std::string row_text(const Row& row) {
  std::string text;
  for (const Value& value : row) text += (&value == row.data() ? "" : " | ") + to_text(value);
  return text;
}

std::vector<Row> rows_of(QueryEngine& engine, const std::string& sql) {
  const Answer answer = engine.answer(sql);
  return engine.fetch(answer, 0, answer.row_count);
}

void sort_rows(std::vector<Row>& rows) {
  std::ranges::sort(rows, [](const Row& left, const Row& right) {
    return std::is_lt(std::lexicographical_compare_three_way(left.begin(), left.end(), right.begin(),
                                                             right.end(), compare));
  });
}

std::string difference(const std::vector<Row>& actual, const TextRows& expected) {
  if (actual.size() != expected.size())
    return fmt::format("{} rows instead of {}", actual.size(), expected.size());
  for (std::size_t row = 0; row < actual.size(); ++row) {
    if (std::ranges::equal(actual[row], expected[row], agrees)) continue;
    return fmt::format("row {} is [{}] instead of [{}]", row + 1, row_text(actual[row]),
                       row_text({expected[row].begin(), expected[row].end()}));
  }
  return "";
}

std::string breach(const Bounds& bounds, const std::vector<Row>& exact) {
  if (bounds.sure_rows > bounds.candidate_rows) return "more rows are sure than are candidates";
  if (std::ranges::none_of(bounds.columns, &ResultColumn::aggregate)) return "";
  const Groups groups(bounds);
  for (const Row& row : exact) {
    if (!encloses(bounds, groups, row, row))
      return fmt::format("[{}] lies outside {}", row_text(row), bounds_text(bounds, groups, row));
  }
  return "";
}

std::string loosening(const Bounds& coarser, const Bounds& finer) {
  if (finer.sure_rows < coarser.sure_rows || finer.candidate_rows > coarser.candidate_rows) {
    return fmt::format("{} to {} rows at {} bits, but {} to {} at {}", coarser.sure_rows,
                       coarser.candidate_rows, coarser.bits, finer.sure_rows, finer.candidate_rows,
                       finer.bits);
  }
  const Groups groups(coarser);
  for (std::size_t group = 0; group < finer.low.size(); ++group) {
    if (encloses(coarser, groups, finer.low[group], finer.high[group])) continue;
    return fmt::format("[{}] to [{}] at {} bits is wider than {}", row_text(finer.low[group]),
                       row_text(finer.high[group]), finer.bits,
                       bounds_text(coarser, groups, finer.low[group]));
  }
  return "";
}

}  // namespace clscope::test
