// Finds the rows that sum up other rows, such as "Total,60" under 10, 20 and 30. Such a row has a label that
// says so, and numbers that bear it out.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/table/encode.h"

namespace clscope {

enum class SummaryKind : std::uint8_t { Sum, Mean, Least, Greatest, Count, Other };

// Any label counts in a file's first row and in this many last ones. Elsewhere it must mention a total.
constexpr std::size_t kEdgeRows = 12;

std::optional<SummaryKind> summary_kind_of(std::string_view cell);
bool mentions_total(std::string_view text);

struct LabelledRow {
  std::uint64_t row = 0;  // in the table
  SummaryKind kind = SummaryKind::Sum;
  std::string label;
  std::uint64_t line = 0;
};

// Those of `labelled`, which rise, that sum up others among one file's rows from `first` to `end`.
std::vector<LabelledRow> summary_rows(std::span<const LabelledRow> labelled, std::uint64_t first,
                                      std::uint64_t end, std::span<const ColumnSource> columns);

}  // namespace clscope
