#include "engine/query/bind/nearest_name.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "engine/query/query.h"
#include "engine/query/scalar/text.h"

namespace clscope::query {
namespace {

constexpr std::size_t kComparedBytes = 100;

// Insertions, deletions, changes and swaps of neighbours.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> last = row;
  std::vector<std::size_t> before_last = row;
  for (std::size_t i = 1; i <= from.size(); ++i) {
    before_last.swap(last);
    last.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
        row[j] = std::min(row[j], before_last[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string suggestion(std::string_view typed, std::span<const std::string> names) {
  const std::string wanted = lower_case(typed.substr(0, kComparedBytes));
  const std::string* nearest = nullptr;
  // Twice the edits, of which every third letter may have one.
  std::size_t least = (wanted.size() + 1) / 3 * 2 + 2;
  for (const std::string& name : names) {
    const std::string known = lower_case(name.substr(0, kComparedBytes));
    std::size_t distance = 2 * edit_distance(wanted, known);
    // A part of a longer name is nearer than a name with two letters changed, and so is one that starts
    // alike.
    if (wanted.size() > 2 && known.find(wanted) != std::string::npos)
      distance = std::min<std::size_t>(distance, 3);
    if (distance == 4 && wanted.size() > 3 && known.starts_with(wanted.substr(0, 2))) distance = 3;
    if (distance < least) {
      nearest = &name;
      least = distance;
    }
  }
  return nearest == nullptr ? "" : "; did you mean " + sql_name(*nearest) + "?";
}

}  // namespace clscope::query
