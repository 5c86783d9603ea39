#include "engine/import/text/delimited_source.h"

#include <fmt/format.h>

#include <mutex>

#include "engine/import/cells/number_text.h"
#include "engine/import/cells/word_text.h"
#include "engine/import/limits.h"
#include "engine/import/problems.h"
#include "engine/import/text/layout.h"
#include "engine/import/text/oddities.h"
#include "engine/import/text/stray_lines.h"
#include "engine/text/csv_cell.h"
#include "engine/text/units.h"

namespace clscope {
namespace {

class BlockParser {
 public:
  BlockParser(const std::string& file, const Layout& layout, const ImportOptions& options)
      : file_(file), layout_(layout), options_(options), names_(layout.names) {}

  Oddities parse(TextBlock& block, const CellSink& sink) {
    first_line_ = block.first_line;
    has_telling_quotes_ = layout_.quotes_sparingly && block.text.find('"') != std::string::npos;
    Oddities oddities;
    if (block.text.find('\0') != std::string::npos) oddities[Oddity::Nuls].add({1, first_line_});
    const bool may_be_cut = block.is_last && !block.text.empty() && !is_line_end(block.text.back()) &&
                            options_.uneven_rows.value_or(UnevenRows::Fill) == UnevenRows::Fill;
    const std::uint64_t last_line = may_be_cut ? count_line_ends(block.text) : 0;
    split_.split(block.text, layout_.dialect);
    if (may_be_cut && !is_past_end(last_line) && drop_cut_line(last_line))
      oddities[Oddity::CutOff].add({1, first_line_ + last_line});
    std::size_t columns = layout_.names.size();
    std::size_t kept = 0;
    lines_.clear();
    for (const SplitRows::Row& row : split_.rows) {
      if (is_past_end(row.line)) break;
      if (!keeps(row, oddities)) continue;
      if (row.cells > columns) columns = std::max<std::size_t>(columns, split_.used_cells(row));
      if (block.text.size() > kMaxCellBytes) require_short_cells(row);
      if (row.spans_lines && !options_.quote) check_quotes(row, oddities);
      lines_.push_back(row.line);
      split_.rows[kept++] = row;
    }
    if (split_.fault && !is_past_end(split_.fault->opening_line)) refuse_quote(*split_.fault);
    split_.rows.resize(kept);
    if (kept == 0) return oddities;

    name_further_columns(columns);
    sink.add({block.index, first_line_, lines_, block.is_ascii, columns,
              [this](std::size_t index) { return column(index); }, block.text,
              [this](std::size_t row, std::size_t index) { return split_.cell(split_.rows[row], index); }});
    return oddities;
  }

 private:
  bool is_past_end(std::uint32_t line) const {
    return options_.last_line && first_line_ + line > *options_.last_line;
  }

  bool keeps(const SplitRows::Row& row, Oddities& oddities) const {
    const std::size_t width = layout_.names.size();
    const std::size_t used = split_.used_cells(row);
    const Occurrences here{1, first_line_ + row.line};
    // With one column, "" is how a NULL is written, and an export starts a row of NULLs with it.
    if (used == 0 && (row.is_blank_line || width > 1 || row.cells > 1) && !has_quoted_cell(row)) {
      if (options_.keep_empty_rows.value_or(false)) return true;
      if (!row.is_blank_line || width == 1) oddities[Oddity::Empty].add(here);
      return false;
    }
    const bool is_even = row.cells >= layout_.least_cells && used <= width;
    if (!(is_even && is_surely_row(row)) && used > 0 && is_stray(row, oddities)) return false;
    if (is_even) {
      if (row.cells > layout_.most_cells) oddities[Oddity::Padded].add(here);
      return true;
    }
    const UnevenRows rule = options_.uneven_rows.value_or(UnevenRows::Fill);
    if (rule == UnevenRows::Fill && used > width && ends_with_remark(row)) {
      oddities[Oddity::Remark].add(here);
      return true;
    }
    // Blanks do not say which cell is missing, unless the row has all of its values.
    const bool can_fill = used <= width && (!layout_.dialect.splits_at_blanks() ||
                                            (layout_.has_values() && used >= layout_.value_columns.size()));
    if (rule == UnevenRows::Refuse || (rule == UnevenRows::Fill && !can_fill)) refuse_uneven(row);
    oddities[rule == UnevenRows::Fill ? Oddity::Short : Oddity::Uneven].add(here);
    return rule != UnevenRows::Skip;
  }

  // Spares nearly every row the search for what else it may be.
  bool is_surely_row(const SplitRows::Row& row) const {
    const std::string_view first = split_.cell(row, 0);
    if (!first.empty() && is_digit(first[0])) return true;
    if (!first.empty() && !is_letter(first[0]) && starts_comment(first)) return false;
    if (!layout_.has_values()) return !first.empty() && is_letter(first[0]) && first[0] != 'x';
    const std::string_view value = split_.cell(row, layout_.value_columns.size() - 1);
    return !value.empty() && (is_digit(value[0]) || (value[0] == '-' && is_digit(value.back())));
  }

  // Words after a last value that is in its place, so that no cell can have been split in two.
  bool ends_with_remark(const SplitRows::Row& row) const {
    const std::size_t last = layout_.names.size() - 1;
    for (std::size_t i = last + 1; i < row.cells; ++i) {
      if (kind_of_cell(split_.cell(row, i)) == CellKind::Value) return false;
    }
    const std::string_view value = split_.cell(row, last);
    return layout_.holds_values(last) && !value.empty() &&
           (is_digit(value[0]) || kind_of_cell(value) != CellKind::Word);
  }

  bool is_stray(const SplitRows::Row& row, Oddities& oddities) const {
    if (options_.keep_stray_lines.value_or(false)) return false;
    const std::uint64_t line = first_line_ + row.line;
    switch (role_of_line(split_, row, layout_)) {
      case LineRole::Row:
        return false;
      case LineRole::Header:
        oddities[Oddity::Header].add({1, line});
        break;
      case LineRole::Rule:
        if (line != layout_.data_line) oddities[Oddity::Rule].add({1, line});
        break;
      case LineRole::Comment:
        oddities[Oddity::Comment].add({1, line});
        break;
      case LineRole::Message:
        if (options_.uneven_rows.value_or(UnevenRows::Fill) != UnevenRows::Fill &&
            row.cells != layout_.most_cells)
          return false;
        oddities[Oddity::Message].add({1, line});
        break;
      case LineRole::OtherUnits:
        refuse(fmt::format("Line {} of {} gives other units than those under the header.", line, file_),
               {{"Read the rows above it", {"last-line", std::to_string(line - 1)}}});
    }
    return true;
  }

  // The last line has no line end. A program that is stopped leaves it so, with a value cut anywhere.
  bool drop_cut_line(std::uint64_t line) {
    if (first_line_ + line <= layout_.data_line) return false;
    if (split_.fault) {
      if (split_.fault->closing_line || split_.fault->opening_line != line) return false;
      split_.fault.reset();
      return true;
    }
    const SplitRows::Row& row = split_.rows.back();
    const std::string_view last = split_.cell(row, row.cells - 1);
    const bool lacks_unit = layout_.ends_with_unit && kind_of_cell(last) != CellKind::Missing &&
                            last != "0" && (parse_number(last, '.').traits & trait::kUnits) == 0;
    if (row.line != line || split_.used_cells(row) == 0 ||
        (row.cells >= layout_.fewest_whole_cells && !lacks_unit) ||
        role_of_line(split_, row, layout_) != LineRole::Row)
      return false;
    split_.rows.pop_back();
    return true;
  }

  void check_quotes(const SplitRows::Row& row, Oddities& oddities) const {
    const std::uint64_t line = first_line_ + row.line;
    for (std::size_t i = 0; i < row.cells; ++i) {
      if (!swallows_rows(split_.cell(row, i), i, layout_)) continue;
      oddities[Oddity::Swallowing].add({1, line});
      if (layout_.has_quoted_cells) return;
      refuse(
          fmt::format("The quote that opens on line {} of {} would take in the rows below it.", line, file_),
          {{"Read quotes as plain text", {"quote", "none"}},
           {"Read those lines as one cell", {"quote", "double"}}});
    }
  }

  bool has_quoted_cell(const SplitRows::Row& row, std::size_t from = 0) const {
    for (std::size_t i = from; has_telling_quotes_ && i < row.cells; ++i) {
      if (split_.quoted_cell(row, i).data() != nullptr) return true;
    }
    return false;
  }

  // "" is an empty text, and a guard against formulas comes off.
  void read_quotes(std::size_t index) {
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      if (!cells_[i].empty() && cells_[i][0] != '\'') continue;
      const SplitRows::Row& row = split_.rows[i];
      const std::string_view quoted = split_.quoted_cell(row, index);
      if (quoted.data() == nullptr) continue;
      if (index == 0 && split_.used_cells(row) == 0 && !has_quoted_cell(row, 1)) continue;
      cells_[i] = layout_.dialect.trims ? without_guard(quoted) : quoted;
    }
  }

  CellColumn column(std::size_t index) {
    cells_.resize(split_.rows.size());
    std::transform(split_.rows.begin(), split_.rows.end(), cells_.begin(),
                   [&](const SplitRows::Row& row) { return split_.cell(row, index); });
    if (has_telling_quotes_) read_quotes(index);
    return {names_[index], cells_, layout_.quotes_mark_text && has_only_needless_quotes(index)};
  }

  // As an export writes a text that starts like a number.
  bool has_only_needless_quotes(std::size_t index) const {
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      const bool is_quoted = split_.quoted_cell(split_.rows[i], index).data() != nullptr;
      if (is_quoted ? cells_[i].find(',') != std::string_view::npos : !is_missing_marker(cells_[i]))
        return false;
    }
    return true;
  }

  void name_further_columns(std::size_t columns) {
    if (columns <= names_.size()) return;
    require_few_columns(columns, file_);
    names_ = layout_.names;
    names_.resize(columns);
    std::vector<ImportWarning> none;
    make_names_unique(names_, none);
  }

  void require_short_cells(const SplitRows::Row& row) const {
    for (std::size_t i = 0; i < row.cells; ++i) {
      if (split_.cell(row, i).size() <= kMaxCellBytes) continue;
      refuse(fmt::format("Cell {} on line {} of {} is longer than the limit of {} MiB.", i + 1,
                         first_line_ + row.line, file_, kMaxCellBytes >> 20));
    }
  }

  [[noreturn]] void refuse_uneven(const SplitRows::Row& row) const {
    const std::uint64_t line = first_line_ + row.line;
    const bool too_few = row.cells < layout_.least_cells;
    std::vector<ImportFix> fixes{
        {too_few ? "Fill such rows with NULLs" : "Keep the further cells", {"uneven-rows", "keep"}},
        {"Skip such rows", {"uneven-rows", "skip"}}};
    if (line == layout_.data_line)
      fixes.push_back({fmt::format("Skip line {}", line), {"data-line", std::to_string(line + 1)}});
    refuse(
        fmt::format("Line {} of {} has {}, but {} {}.", line, file_, format_count(row.cells, "cell"),
                    layout_.header_line != 0 ? fmt::format("the header on line {} has", layout_.header_line)
                                             : "most rows have",
                    too_few ? layout_.least_cells : layout_.names.size()),
        fixes);
  }

  [[noreturn]] void refuse_quote(const QuoteFault& fault) const {
    std::string problem = "is never closed";
    if (fault.closing_line == fault.opening_line) {
      problem = "is closed in the middle of its cell";
    } else if (fault.closing_line) {
      problem = fmt::format("is unclosed: the next quote, on line {}, is in the middle of a cell",
                            first_line_ + *fault.closing_line);
    }
    std::vector<ImportFix> fixes{{"Read quotes as plain text", {"quote", "none"}}};
    if (fault.closing_line && !layout_.dialect.backslash_escapes)
      fixes.push_back({"Read \\\" as a quote", {"escape", "backslash"}});
    refuse(fmt::format("The quote that opens on line {} of {} {}.", first_line_ + fault.opening_line, file_,
                       problem),
           fixes);
  }

  const std::string& file_;
  const Layout& layout_;
  const ImportOptions& options_;
  std::vector<std::string> names_;
  std::uint64_t first_line_ = 1;
  bool has_telling_quotes_ = false;
  SplitRows split_;
  std::vector<std::uint32_t> lines_;
  std::vector<std::string_view> cells_;
};

std::vector<ImportWarning> read_rows(const InputFile& file, const Layout& layout,
                                     const ImportOptions& options, const CellSink& sink,
                                     const Progress& progress) {
  // A block and its cells fit the second-level cache, unless the table is very wide.
  const std::size_t block_bytes = std::clamp<std::size_t>(layout.names.size() << 11, 384 << 10, 8 << 20);
  TextReader reader(file, options);
  reader.skip_to_line(layout.data_line, progress);
  std::mutex mutex;
  Oddities oddities;
  const auto make_parser = [&]() -> TextReader::Parser {
    return [&, parser = BlockParser(file.name(), layout, options)](TextBlock& block) mutable {
      const Oddities found = parser.parse(block, sink);
      const std::scoped_lock lock(mutex);
      oddities.add(found);
    };
  };
  const auto cut = [&](const TextBlock& block) { return whole_rows_length(block.text, layout.dialect); };
  std::vector<ImportWarning> warnings = reader.parse_blocks(block_bytes, cut, make_parser, sink, progress);
  warnings.insert(warnings.begin(), layout.warnings.begin(), layout.warnings.end());
  warn_of(oddities, file.name(), options, warnings);
  return warnings;
}

}  // namespace

CellSource delimited_source(const InputFile& file, const ImportOptions& options, ImportOptions& detected,
                            const Progress& progress) {
  TextReader reader(file, options);
  Layout layout = detect_layout(reader, file.name(), options, progress);
  detected.separator = layout.dialect.separator;
  detected.quote = layout.dialect.quote;
  detected.backslash_escapes = layout.dialect.backslash_escapes;
  detected.header_line = layout.header_line;
  detected.data_line = layout.data_line;

  CellSource source{file.name(),    "line",           options,      layout.names,
                    layout.unnamed, layout.data_line, layout.units, layout.habits};
  source.options.separator = layout.dialect.separator;
  if (layout.last_line) source.options.last_line = layout.last_line;
  source.read = [&file, &progress, layout = std::move(layout), options = source.options](
                    const CellSink& sink) { return read_rows(file, layout, options, sink, progress); };
  return source;
}

}  // namespace clscope
