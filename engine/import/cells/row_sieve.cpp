#include "engine/import/cells/row_sieve.h"

#include <fmt/format.h>

#include "engine/import/problems.h"
#include "engine/text/ascii.h"
#include "engine/text/units.h"

namespace clscope {
namespace {

// Past this many, "total" is a value of the data, and only the ends of each file are looked at.
constexpr std::size_t kMostLabelledRows = 100'000;

// Moves the items that are not at `rows`, which rise, to the front.
template <class T>
std::span<T> without_rows(std::span<T> items, std::span<const std::uint64_t> rows) {
  std::size_t kept = 0;
  for (std::size_t row = 0, next = 0; row < items.size(); ++row) {
    if (next < rows.size() && rows[next] == row) {
      ++next;
    } else {
      items[kept++] = items[row];
    }
  }
  return items.first(kept);
}

}  // namespace

void RowSieve::note_labels(std::size_t source, const CellBlock& block) {
  const std::size_t rows = block.lines.size();
  const bool looks_within = count_ <= kMostLabelledRows && mentions_total(block.text);
  std::map<std::size_t, LabelledRow> found;
  const auto note = [&](std::size_t row, std::string_view cell) {
    const std::optional<SummaryKind> kind = summary_kind_of(cell);
    if (!kind) return;
    const auto known = found.find(row);
    if (known == found.end() || (mentions_total(cell) && !mentions_total(known->second.label)))
      found[row] = {row, *kind, std::string(cell), block.first_line + block.lines[row]};
  };
  for (std::size_t column = 0; column < block.columns && rows > 0; ++column) {
    const std::size_t edge = rows - std::min(rows - 1, kEdgeRows);
    note(0, block.cell(0, column));
    for (std::size_t row = edge; row < rows; ++row) note(row, block.cell(row, column));
    if (!looks_within) continue;
    const std::span<const std::string_view> cells = block.column(column).cells;
    for (std::size_t row = 1; row < edge; ++row) {
      if (cells[row].size() >= 5 && mentions_total(cells[row])) note(row, cells[row]);
    }
  }
  const std::scoped_lock lock(mutex_);
  for (auto& [row, labelled] : found) {
    count_ += mentions_total(labelled.label) ? 1 : 0;
    labelled_[{source, block.index}].push_back(std::move(labelled));
  }
}

std::vector<RowSieve::FileRows> RowSieve::by_file(const std::map<BlockKey, std::size_t>& blocks) const {
  std::vector<FileRows> files;
  std::uint64_t rows = 0;
  for (const auto& [key, count] : blocks) {
    if (files.empty() || files.back().source != key.first) files.push_back({key.first, rows});
    FileRows& file = files.back();
    if (const auto found = labelled_.find(key); found != labelled_.end()) {
      for (const LabelledRow& row : found->second) file.labelled.emplace_back(row).row += rows;
    }
    file.blocks[rows] = key;
    file.end = rows += count;
  }
  for (FileRows& file : files) {
    std::erase_if(file.labelled, [&](const LabelledRow& row) {
      const bool at_edge = row.row == file.first || row.row + kEdgeRows >= file.end;
      return !at_edge && !(count_ <= kMostLabelledRows && mentions_total(row.label));
    });
  }
  std::erase_if(files, [](const FileRows& file) { return file.labelled.empty(); });
  return files;
}

bool RowSieve::judge(const LoadedColumns& loaded, const std::map<BlockKey, std::size_t>& blocks,
                     std::span<const CellSource> sources) {
  for (const FileRows& file : by_file(blocks)) {
    const std::vector<LabelledRow> found = summary_rows(file.labelled, file.first, file.end, loaded.columns);
    for (const LabelledRow& row : found) {
      const auto& [start, key] = *std::prev(file.blocks.upper_bound(row.row));
      left_out_[key].push_back(row.row - start);
    }
    warn(sources[file.source], file, found);
  }
  return !left_out_.empty();
}

void RowSieve::warn(const CellSource& source, const FileRows& file, std::span<const LabelledRow> found) {
  if (!found.empty()) {
    const bool one = found.size() == 1;
    warnings_.push_back(
        {fmt::format("Left out {} that {} up other rows{} {} at line {} of {}.",
                     format_count(found.size(), "row"), one ? "sums" : "sum", one ? ":" : ", the first",
                     excerpt(found[0].label), found[0].line, source.name),
         {{one ? "Keep it" : "Keep them", {"totals", "keep"}}}});
  }
  const LabelledRow& last = file.labelled.back();
  const bool is_left_out = !found.empty() && found.back().row == last.row;
  if (is_left_out || last.row + 1 != file.end || last.row == file.first || source.options.last_line ||
      !is_one_of(last.label, {"total", "total:", "totals", "grand total", "sum"}))
    return;
  warnings_.push_back(
      {fmt::format("The last row, on line {} of {}, is labelled {}, but is not the sum of the "
                   "others. It was read as data.",
                   last.line, source.name, excerpt(last.label)),
       {{"Leave it out", {"last-line", std::to_string(last.line - 1)}}}});
}

CellSink RowSieve::without_summaries(std::size_t source, const CellSink& sink) const {
  CellSink sieved = sink;
  sieved.add = [this, source, &sink](const CellBlock& block) {
    const auto found = left_out_.find({source, block.index});
    if (found == left_out_.end()) return sink.add(block);
    std::vector<std::uint32_t> lines(block.lines.begin(), block.lines.end());
    CellBlock rest = block;
    rest.lines = without_rows(std::span(lines), found->second);
    rest.column = [&](std::size_t index) {
      CellColumn column = block.column(index);
      column.cells = without_rows(column.cells, found->second);
      return column;
    };
    sink.add(rest);
  };
  return sieved;
}

}  // namespace clscope
