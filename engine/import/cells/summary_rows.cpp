#include "engine/import/cells/summary_rows.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "engine/text/ascii.h"

namespace clscope {
namespace {

// How many runs of rows a total of subtotals may reach over, short of all of them.
constexpr std::size_t kMostRuns = 64;

bool is_total_word(std::string_view word) {
  return is_one_of(word, {"total", "totals", "subtotal", "subtotals", "sub-total", "totale", "totales"});
}

std::optional<SummaryKind> kind_of_word(std::string_view word) {
  if (is_total_word(word) ||
      is_one_of(word,
                {"sum",       "sums",  "all",  "overall", "summe", "gesamt", "gesamtsumme", "gesamtergebnis",
                 "insgesamt", "somme", "suma", "soma",    "somma", "summa",  "totaal",      "razem",
                 "Итого",     "Всего", "合计", "合計",    "总计",  "総計",   "합계",        "Σ",
                 "∑"}))
    return SummaryKind::Sum;
  if (is_one_of(word, {"average", "averages", "avg", "mean", "mittelwert", "durchschnitt", "moyenne", "media",
                       "média", "promedio", "gemiddelde", "平均", "Ø"}))
    return SummaryKind::Mean;
  if (is_one_of(word, {"min", "minimum"})) return SummaryKind::Least;
  if (is_one_of(word, {"max", "maximum"})) return SummaryKind::Greatest;
  if (is_one_of(word, {"count", "anzahl"})) return SummaryKind::Count;
  if (is_one_of(word, {"median", "std", "stdev", "stddev", "sd", "deviation", "variance", "geomean"}))
    return SummaryKind::Other;
  return std::nullopt;
}

// Of one column's values in some rows.
struct Totals {
  std::uint64_t count = 0;
  long double sum = 0;
  double least = HUGE_VAL;
  double greatest = -HUGE_VAL;

  void add(const Totals& more) {
    count += more.count;
    sum += more.sum;
    least = std::min(least, more.least);
    greatest = std::max(greatest, more.greatest);
  }
};

// A column of numbers, cut at the labelled rows: run i lies just above labelled row i.
struct CutColumn {
  std::vector<Totals> runs;
  std::vector<Totals> labelled;
  Totals unlabelled;
  double unit = 0;  // of the last digit

  CutColumn(const ColumnSource& column, std::span<const LabelledRow> cuts, std::uint64_t first,
            std::uint64_t end)
      : runs(cuts.size() + 1),
        labelled(cuts.size()),
        unit(column.type == Type::Float ? 0 : std::pow(10.0, -column.scale)) {
    constexpr std::uint64_t kRowsAtOnce = 4096;
    std::size_t next = 0;
    for (; first < end; first += kRowsAtOnce) {
      std::vector<std::int64_t> ordinals(std::min(kRowsAtOnce, end - first));
      std::vector<std::uint8_t> present(ordinals.size(), 1);
      column.read(first, ordinals, present);
      for (std::size_t i = 0; i < ordinals.size(); ++i) {
        Totals& totals = next < cuts.size() && cuts[next].row == first + i ? labelled[next++] : runs[next];
        if (present[i] == 0) continue;
        const double value =
            to_double(value_of_ordinal(column.ordinal(ordinals[i]), column.type, column.scale, nullptr));
        if (std::isfinite(value)) totals.add({1, value, value, value});
      }
    }
    for (const Totals& run : runs) unlabelled.add(run);
  }

  // Whether labelled row `index` holds that figure of `others`, but for the rounding of what was written.
  bool bears_out(std::size_t index, SummaryKind kind, const Totals& others) const {
    if (labelled[index].count == 0 || others.count == 0) return false;
    const double value = labelled[index].least;
    const auto count = static_cast<double>(others.count);
    const auto sum = static_cast<double>(others.sum);
    const auto is_near = [&](double figure, double slack) {
      return std::fabs(value - figure) <= slack + std::fabs(value) * (unit == 0 ? 1e-6 : 1e-12);
    };
    double own_unit = 1;
    while (own_unit > 1e-12 && !is_near(std::round(value / own_unit) * own_unit, 0)) own_unit /= 10;
    const double rounding = std::min(std::max(unit * (count + 1), own_unit) / 2, std::fabs(value) / 100);
    if (kind == SummaryKind::Sum) return is_near(sum, rounding);
    if (kind == SummaryKind::Mean) return is_near(sum / count, own_unit / 2);
    if (kind == SummaryKind::Count) return value == count;
    return kind != SummaryKind::Other &&
           value == (kind == SummaryKind::Least ? others.least : others.greatest);
  }

  // Whether it is the sum of the runs just above it, of those just below it, or from the top of all.
  bool has_subtotal(std::size_t index, std::uint64_t least_rows) const {
    const auto is_sum_of = [&](const Totals& others) {
      return others.count >= least_rows && bears_out(index, SummaryKind::Sum, others);
    };
    Totals above;
    Totals below;
    for (std::size_t reach = 0; reach < std::min(kMostRuns, runs.size()); ++reach) {
      if (reach <= index) above.add(runs[index - reach]);
      if (index + 1 + reach < runs.size()) below.add(runs[index + 1 + reach]);
      if (is_sum_of(above) || is_sum_of(below)) return true;
    }
    return index == 0 && runs[0].count == 0 && is_sum_of(unlabelled);
  }
};

class SummaryFinder {
 public:
  SummaryFinder(std::span<const LabelledRow> labelled, std::uint64_t first, std::uint64_t end,
                std::span<const ColumnSource> columns)
      : labelled_(labelled), first_(first), is_summary_(labelled.size()) {
    for (const ColumnSource& column : columns) {
      if (column.type <= Type::Float) columns_.emplace_back(column, labelled, first, end);
    }
  }

  std::vector<LabelledRow> find() {
    // The labelled rows below the last unlabelled number.
    std::size_t footer = labelled_.size();
    while (footer > 0 && count_columns([&](const CutColumn& c) { return c.runs[footer].count > 0; }) == 0)
      --footer;
    find_subtotals(footer);
    // "Max" may be the last of the data, and "Total" the only summary.
    while (footer < labelled_.size() && !is_footer(footer)) ++footer;
    std::vector<LabelledRow> found;
    for (std::size_t i = 0; i < labelled_.size(); ++i) {
      if (is_summary_[i] || i >= footer) found.push_back(labelled_[i]);
    }
    return found;
  }

 private:
  template <class Test>
  std::ptrdiff_t count_columns(const Test& test) const {
    return std::ranges::count_if(columns_, test);
  }

  // Among the data, a label may be a category like any other. So each such row must add up.
  void find_subtotals(std::size_t footer) {
    bool sums_several = false;
    std::vector<bool> found(labelled_.size());
    for (std::size_t i = 0; i < labelled_.size(); ++i) {
      const bool heads_file = labelled_[i].row == first_;
      if (labelled_[i].kind != SummaryKind::Sum || !(heads_file || mentions_total(labelled_[i].label)))
        continue;
      const auto filled = count_columns([&](const CutColumn& c) { return c.labelled[i].count > 0; });
      const auto sums = count_columns([&](const CutColumn& c) { return c.has_subtotal(i, 1); });
      const bool adds_up = sums > 0 && 3 * sums >= filled;
      if (!adds_up && filled > 0 && i < footer) return;
      if (!adds_up) continue;
      found[i] = true;
      sums_several |= count_columns([&](const CutColumn& c) {
                        return c.labelled[i].sum != 0 && c.has_subtotal(i, 2);
                      }) > 0;
    }
    if (sums_several) is_summary_ = std::move(found);
  }

  // Whether the labelled rows from `start` on sum up the rows above them. One sum or mean proves that, but
  // an extreme or a count is easily met by chance.
  bool is_footer(std::size_t start) const {
    int evidence = 0;
    for (std::size_t i = start; i < labelled_.size(); ++i) {
      const SummaryKind kind = labelled_[i].kind;
      const auto proves = [&](const CutColumn& column) {
        Totals data = column.unlabelled;
        if (data.count < (kind == SummaryKind::Sum ? 1 : 2)) return false;
        for (std::size_t above = 0; above < start; ++above) {
          if (!is_summary_[above]) data.add(column.labelled[above]);
        }
        if (data.least == 0 && data.greatest == 0 && columns_.size() > 1) return false;
        return column.bears_out(i, kind, data) || (kind == SummaryKind::Sum && column.has_subtotal(i, 2));
      };
      if (count_columns(proves) == 0) {
        // An unproved row may lead a footer only if it cannot be proved at all.
        if (i == start && kind != SummaryKind::Other) return false;
        continue;
      }
      evidence += kind <= SummaryKind::Mean ? 2 : 1;
    }
    return evidence >= 2;
  }

  std::span<const LabelledRow> labelled_;
  std::uint64_t first_;
  std::vector<bool> is_summary_;
  std::vector<CutColumn> columns_;
};

}  // namespace

bool mentions_total(std::string_view text) {
  // Every block of a file passes here. At -O2, GCC vectorises only a loop of a known length.
  constexpr std::size_t kStep = 256;
  for (; text.size() >= kStep + 3; text.remove_prefix(kStep)) {
    std::uint8_t near = 0;
    for (std::size_t i = 0; i < kStep; ++i)
      near |= static_cast<std::uint8_t>(((text[i] | ' ') == 'o') & ((text[i + 1] | ' ') == 't') &
                                        ((text[i + 3] | ' ') == 'l'));
    if (near != 0) break;
  }
  return text.find("otal") != std::string_view::npos || text.find("OTAL") != std::string_view::npos;
}

std::optional<SummaryKind> summary_kind_of(std::string_view cell) {
  constexpr std::size_t kLongestLabel = 64;
  constexpr std::string_view kBetweenWords = " :*()[]=.,";
  const std::size_t start = cell.find_first_not_of(kBetweenWords);
  if (cell.size() > kLongestLabel || start == std::string_view::npos) return std::nullopt;
  cell = cell.substr(start, cell.find_last_not_of(kBetweenWords) + 1 - start);
  if (const auto kind = kind_of_word(cell.substr(0, cell.find_first_of(kBetweenWords)))) return kind;
  return kind_of_word(cell.substr(cell.find_last_of(kBetweenWords) + 1));
}

std::vector<LabelledRow> summary_rows(std::span<const LabelledRow> labelled, std::uint64_t first,
                                      std::uint64_t end, std::span<const ColumnSource> columns) {
  if (labelled.empty()) return {};
  return SummaryFinder(labelled, first, end, columns).find();
}

}  // namespace clscope
