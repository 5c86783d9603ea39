#include "engine/import/text/header_detection.h"

#include <tuple>

#include "engine/import/ascii.h"

namespace clscope {
namespace {

class HeaderFinder {
 public:
  explicit HeaderFinder(const SampleRows& sample)
      : sample_(sample), rows_(sample.rows), value_columns_(sample.value_columns()) {}

  bool has_values() const {
    return std::find(value_columns_.begin(), value_columns_.end(), true) != value_columns_.end();
  }

  // The header's place among the rows, and whether it is one; if not, it is the first row of data.
  std::pair<std::size_t, bool> find() const {
    if (const std::optional<std::size_t> header = header_after_gap()) return {*header, true};
    const std::size_t data = first_data_row();
    if (data < rows_.size() && has_numbers_as_names(data)) return {data, true};
    std::optional<std::size_t> best;
    for (std::size_t i = 0; i < data; ++i) {
      // In one column, the line just above the values is their name; else the first of the fullest lines.
      const bool wins_tie = sample_.width == 1 && has_values() && (rows_[i].follows_empty_row || i == 0);
      if (!best || rank(i) > rank(*best) || (wins_tie && rank(i) == rank(*best))) best = i;
    }
    if (!best) return {0, false};
    const SampleRow& row = rows_[*best];
    const bool is_title = row.cells.size() == 1 && sample_.width > 1;
    if (data < rows_.size() && (is_title || (row.is_comment && width_of(row) != sample_.width)))
      return {data, false};
    return {*best, has_values() || !recurs(*best)};
  }

 private:
  // In a header, a comment's mark may be a cell of its own.
  std::size_t width_of(const SampleRow& row) const {
    return row.cells.size() -
           (sample_.dialect.splits_at_blanks() && row.cells[0] == "#" && row.cells.size() > sample_.width
                ? 1
                : 0);
  }

  std::size_t count_in_value_columns(const SampleRow& row, CellKind kind) const {
    std::size_t count = 0;
    for (std::size_t i = 0; i < std::min(row.kinds.size(), sample_.width); ++i)
      count += value_columns_[i] && row.kinds[i] == kind ? 1 : 0;
    return count;
  }

  bool is_data(const SampleRow& row) const {
    const std::size_t values = count_in_value_columns(row, CellKind::Value);
    return values > 0 && values >= count_in_value_columns(row, CellKind::Word) &&
           !(row.is_comment && row.cells[0].starts_with("# "));
  }

  bool is_full_header(const SampleRow& row) const {
    return width_of(row) == sample_.width && row.filled * 2 > sample_.width && !is_data(row) &&
           count_in_value_columns(row, CellKind::Word) > 0;
  }

  std::size_t first_data_row() const {
    bool below_header = false;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      // A line such as "Exported,2024-01-31" is not data if a header is still to come.
      const bool is_detail = !below_header && rows_[i].used <= 2 && sample_.width > 2 && header_follows(i);
      if (is_data(rows_[i]) && !is_detail) return i;
      below_header = below_header || is_full_header(rows_[i]);
    }
    return rows_.size();
  }

  bool header_follows(std::size_t from) const {
    for (std::size_t i = from; i < rows_.size(); ++i) {
      if (rows_[i].used > 2) return is_full_header(rows_[i]);
    }
    return false;
  }

  // Two columns of export details, an empty row, and then a table of two columns.
  std::optional<std::size_t> header_after_gap() const {
    constexpr std::size_t kMostDetails = 12;
    for (std::size_t i = 1; i + 1 < rows_.size() && i < kMostDetails && sample_.width == 2; ++i) {
      const SampleRow& row = rows_[i];
      if (row.follows_empty_row && row.filled == 2 && is_full_header(row) && is_data(rows_[i + 1]) &&
          std::count(row.kinds.begin(), row.kinds.end(), CellKind::Word) == 2 && 2 * i <= rows_.size()) {
        return i;
      }
    }
    return std::nullopt;
  }

  // Country,2019,2020 or pandas's ,0,1,2: numbers that count up, where the next row's do not.
  bool has_numbers_as_names(std::size_t index) const {
    const auto first_of_run = [&](const SampleRow& row) -> std::optional<int> {
      std::vector<int> numbers;
      for (std::size_t i = 0; i < row.cells.size(); ++i) {
        const std::string& cell = row.cells[i];
        if (row.kinds[i] != CellKind::Value) continue;
        if (cell.size() > 4 || !std::all_of(cell.begin(), cell.end(), is_digit)) return std::nullopt;
        numbers.push_back(std::stoi(cell));
        const std::size_t last = numbers.size() - 1;
        if (last > 0 && (numbers[last] <= numbers[last - 1] ||
                         numbers[last] > numbers[last - 1] + (numbers[0] == 0 ? 1 : 10)))
          return std::nullopt;
      }
      return numbers.size() >= 2 ? std::optional(numbers[0]) : std::nullopt;
    };
    const SampleRow& row = rows_[index];
    const std::optional<int> first = first_of_run(row);
    if (!first || index + 1 == rows_.size() || first_of_run(rows_[index + 1])) return false;
    if (std::any_of(rows_.begin(), rows_.begin() + static_cast<std::ptrdiff_t>(index),
                    [&](const SampleRow& above) { return is_full_header(above); }))
      return false;
    return (*first >= 1800 && *first <= 2100) || (*first == 0 && row.cells[0].empty());
  }

  // A header of another width is still a header, whose rows are then refused, unless a better line is there.
  std::tuple<bool, bool, bool, std::size_t> rank(std::size_t index) const {
    const SampleRow& row = rows_[index];
    const bool fits =
        row.used <= sample_.width + (row.is_comment ? 1 : 0) && width_of(row) + 1 >= sample_.width;
    const bool is_full = row.filled * 2 > std::min(sample_.width, rows_.back().used);
    const bool is_names = has_values()
                              ? count_in_value_columns(row, CellKind::Word) > 0 && (fits || !row.is_comment)
                              : !row.is_comment;
    // Among words alone, a later and fuller row is no better a header than the first with several cells.
    if (!has_values()) return {is_names, is_full || index + 1 == rows_.size(), false, 0};
    return {is_names && is_full, fits, !row.is_comment,
            row.is_comment
                ? index
                : count_in_value_columns(row, CellKind::Word) + (width_of(row) == sample_.width ? 1 : 0)};
  }

  // A name does not turn up again among the values of its column.
  bool recurs(std::size_t index) const {
    std::size_t recurring = 0;
    const SampleRow& row = rows_[index];
    for (std::size_t column = 0; column < row.used; ++column) {
      const auto same = [&](const SampleRow& other) {
        return column < other.used && other.cells[column] == row.cells[column] && other.cells != row.cells;
      };
      if (!row.cells[column].empty() &&
          std::any_of(rows_.begin() + static_cast<std::ptrdiff_t>(index) + 1, rows_.end(), same))
        ++recurring;
    }
    return recurring * 2 > row.filled;
  }

  const SampleRows& sample_;
  const std::vector<SampleRow>& rows_;
  std::vector<bool> value_columns_;
};

}  // namespace

HeaderGuess guess_header(const SampleRows& sample) {
  const HeaderFinder finder(sample);
  const auto [row, is_header] = finder.find();
  return {row, is_header, finder.has_values()};
}

}  // namespace clscope
