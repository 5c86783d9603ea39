// A capture as rows and columns. One description serves the Capture page's tables and SQL.
#pragma once

#include <array>
#include <functional>

#include "engine/capture/capture.h"

namespace clscope::capture {

struct SheetColumn {
  enum class Kind : std::uint8_t { Id, Count, Instant, Duration, Bytes, Flag, Label };

  std::string name;   // in SQL; empty for one that only the page shows
  std::string title;  // on the page; empty for one that only SQL has
  Kind kind = Kind::Count;
  std::function<std::int64_t(std::size_t row)>
      value;                                         // kUnknown for NULL; for a label, its place in `labels`
  std::vector<std::string> labels;                   // distinct and sorted
  std::function<std::string(std::size_t row)> text;  // what the page shows, where that is not the value
};

// It points into its capture, which must outlive it.
struct Sheet {
  std::size_t rows = 0;
  std::vector<SheetColumn> columns;
  std::function<Span(std::size_t row)> span;
};

inline constexpr std::array<std::string_view, 5> kSheetNames{"launches", "calls", "builds", "transfers",
                                                             "buffers"};

// Throws an Error that lists the names.
Sheet sheet_of(const Capture& capture, std::string_view name);

// The rows that overlap that time, sorted by that column, with NULL last.
std::vector<Index> sheet_rows(const Sheet& sheet, Span within, std::size_t column, bool descending);

}  // namespace clscope::capture
