#include "engine/import/text/header_detection.h"

#include <map>
#include <tuple>

#include "engine/import/text/table_habits.h"
#include "engine/text/ascii.h"

namespace clscope {
namespace {

// -1 for anything but up to four digits.
int small_number(const std::string& cell) {
  return !cell.empty() && cell.size() <= 4 && std::all_of(cell.begin(), cell.end(), is_digit)
             ? std::stoi(cell)
             : -1;
}

bool is_year(int number) { return number >= 1800 && number <= 2100; }

bool counts_years(const SampleRow& row) {
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    if (row.kinds[i] == CellKind::Value && !is_year(small_number(row.cells[i]))) return false;
  }
  return true;
}

class HeaderFinder {
 public:
  explicit HeaderFinder(const SampleRows& sample)
      : sample_(sample), rows_(sample.rows), value_columns_(sample.value_columns()) {}

  bool has_values() const {
    return std::find(value_columns_.begin(), value_columns_.end(), true) != value_columns_.end();
  }

  bool names_values(std::size_t index) const {
    return count_in_value_columns(rows_[index], CellKind::Word) > 0;
  }

  // Whether the row has a word of its own above a column in which every word recurs.
  bool names_categories(std::size_t index) const {
    constexpr std::size_t kFewestRows = 12;
    if (rows_.size() - index <= kFewestRows) return false;
    for (std::size_t column = 0; column < rows_[index].cells.size(); ++column) {
      std::map<std::string_view, int> uses;
      for (std::size_t i = index + 1; i < rows_.size(); ++i) {
        if (column < rows_[i].cells.size() && !rows_[i].cells[column].empty()) ++uses[rows_[i].cells[column]];
      }
      const std::string& name = rows_[index].cells[column];
      const bool all_recur = std::ranges::all_of(uses, [](const auto& use) { return use.second > 2; });
      if (!name.empty() && !uses.empty() && all_recur && !uses.contains(name)) return true;
    }
    return false;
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
    // The same, above a header of the same width.
    if (*best + 3 == data && data < rows_.size() && rows_[*best + 1].filled > 2 &&
        is_full_header(rows_[data - 1]) && names_all_values(rows_[data - 1]) &&
        !names_all_values(rows_[*best + 1]) && !is_row_of_units(sample_, data - 1))
      return {data - 1, true};
    if (describes_run(*best)) return {*best + 2, false};
    if (has_names_above(*best)) return {*best - 1, true};
    const SampleRow& row = rows_[*best];
    const bool is_title = row.cells.size() == 1 && sample_.width > 1;
    if (data < rows_.size() && (is_title || (row.is_comment && width_of(row) != sample_.width)))
      return {data, false};
    // Only an index, as pandas writes it, is a column of values without a name.
    return {*best, has_values() ? names_values(*best) || row.cells[0].empty() : !recurs(*best)};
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

  bool names_all_values(const SampleRow& row) const {
    return std::cmp_equal(count_in_value_columns(row, CellKind::Word),
                          std::ranges::count(value_columns_, true));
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
    // Above a header, a line of another width is no data, whatever numbers it has.
    const auto even_data = std::ranges::find_if(
        rows_, [&](const SampleRow& row) { return row.cells.size() == sample_.width && is_data(row); });
    const auto header = std::find_if(rows_.begin(), even_data, [&](const SampleRow& row) {
      return is_full_header(row) ||
             (row.used > sample_.width && &row + 1 == std::to_address(even_data) && names_all_values(row));
    });
    bool below_header = false;
    for (std::size_t i = header == even_data ? 0 : header - rows_.begin(); i < rows_.size(); ++i) {
      // A line such as "Exported,2024-01-31" is not data if a header is still to come.
      const bool is_detail = !below_header && rows_[i].used <= 2 &&
                             (sample_.width > 2 ? header_follows(i) : i == 0 && is_second_a_header());
      if (is_data(rows_[i]) && !is_detail) return i;
      below_header = below_header || is_full_header(rows_[i]);
    }
    return rows_.size();
  }

  // A table of one row about the machine, as MangoHud writes it above rows of another width.
  bool describes_run(std::size_t index) const {
    if (index + 2 >= rows_.size() || rows_[index].cells.size() == sample_.width || rows_[index].is_comment)
      return false;
    const auto is_as_wide = [&](const SampleRow& row) {
      return row.cells.size() == rows_[index].cells.size();
    };
    return is_as_wide(rows_[index + 1]) && names_values(index + 1) && !is_row_of_units(sample_, index + 1) &&
           std::none_of(rows_.begin() + static_cast<std::ptrdiff_t>(index) + 2, rows_.end(), is_as_wide);
  }

  // Whether the row is one of units, and the names stand right above it.
  bool has_names_above(std::size_t index) const {
    if (index == 0 || !is_row_of_units(sample_, index)) return false;
    const SampleRow& above = rows_[index - 1];
    return above.next_line == rows_[index].line && above.is_comment == rows_[index].is_comment &&
           is_full_header(above);
  }

  bool is_second_a_header() const {
    const std::vector words(2, CellKind::Word);
    return rows_.size() > 3 && rows_[0].kinds[0] == CellKind::Word && rows_[1].kinds == words &&
           is_data(rows_[2]) && is_data(rows_[3]);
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
      if (std::ranges::find(rows_, row.cells, &SampleRow::cells)->line < row.line) return std::nullopt;
      if (row.follows_empty_row && row.filled == 2 && is_full_header(row) && is_data(rows_[i + 1]) &&
          std::count(row.kinds.begin(), row.kinds.end(), CellKind::Word) == 2 && 2 * i <= rows_.size()) {
        return i;
      }
    }
    return std::nullopt;
  }

  // Country,2019,2020 or pandas's ,0,1,2: numbers that count up, unlike those below them.
  bool has_numbers_as_names(std::size_t index) const {
    const auto here = rows_.begin() + static_cast<std::ptrdiff_t>(index);
    if (here + 1 == rows_.end() ||
        std::any_of(rows_.begin(), here, [&](const SampleRow& above) { return is_full_header(above); }))
      return false;
    const bool counts_from_zero = here->cells[0].empty();
    int previous = -1;
    std::size_t numbers = 0;
    bool has_year_below = false;
    for (std::size_t i = 0; i < here->cells.size(); ++i) {
      if (here->kinds[i] != CellKind::Value) continue;
      const int number = small_number(here->cells[i]);
      if (number <= previous || !(is_year(number) || (counts_from_zero && number == previous + 1)))
        return false;
      previous = number;
      ++numbers;
      has_year_below = has_year_below || std::any_of(here + 1, rows_.end(), [&](const SampleRow& row) {
                         return i < row.used && is_year(small_number(row.cells[i]));
                       });
    }
    return numbers >= 3 ? !counts_years(*(here + 1)) : here->cells.size() > 1 && !has_year_below;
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
  return {row, is_header, finder.names_values(row) || finder.names_categories(row)};
}

}  // namespace clscope
