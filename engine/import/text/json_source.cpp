#include "engine/import/text/json_source.h"

#include <fmt/format.h>

#include "engine/import/problems.h"
#include "engine/import/text/json_blocks.h"
#include "engine/import/text/json_records.h"
#include "engine/text/utf8.h"

namespace clscope {
namespace {

using Kind = JsonShape::Kind;

std::string_view text_of(const JsonColumn::Cell& cell, const TextBlock& block) {
  return std::string_view(block.text).substr(cell.start, cell.size);
}

void add_records(const JsonRecords& records, const TextBlock& block, const CellSink& sink) {
  std::vector<std::string_view> cells(records.lines.size());
  const auto column = [&](std::size_t index) {
    const JsonColumn& found = *records.columns[index];
    std::fill(cells.begin(), cells.end(), std::string_view());
    for (const JsonColumn::Cell& cell : found.cells)
      cells[cell.row] = {block.text.data() + cell.start, cell.size};
    return CellColumn{found.name, cells, found.only_strings, found.is_nested};
  };
  const auto cell = [&](std::size_t row, std::size_t index) {
    const auto& found = records.columns[index]->cells;
    const auto at = std::ranges::lower_bound(found, row, {}, &JsonColumn::Cell::row);
    return at == found.end() || at->row != row ? std::string_view() : text_of(*at, block);
  };
  sink.add({block.index, block.first_line, records.lines, block.is_ascii, records.columns.size(), column,
            block.text, cell});
}

TextBlock start_of(JsonShape::Span span, std::size_t bytes, const InputFile& file,
                   const ImportOptions& options) {
  TextReader reader(file, options);
  reader.keep_to(span.begin, span.end);
  return {.first_line = reader.line(), .text = valid_utf8(reader.peek(bytes).substr(0, bytes))};
}

std::vector<std::string> header_names(JsonShape::Span span, const InputFile& file,
                                      const ImportOptions& options) {
  TextBlock block = start_of(span, std::min<std::uint64_t>(span.end - span.begin, 4 << 20), file, options);
  block.is_last = true;
  const JsonRecords records = parse_json_records(block, {Kind::Array}, options, file.name());
  std::vector<std::string> names;
  for (const JsonColumn* column : records.columns) {
    for (const JsonColumn::Cell& cell : column->cells) names.emplace_back(text_of(cell, block));
  }
  std::vector<ImportWarning> none;
  make_names_unique(names, none);
  return names;
}

// The objects whose keys hardly ever come again in the first rows, such as counts by word.
std::set<std::string> maps_in(const JsonShape& shape, const InputFile& file, const ImportOptions& options) {
  constexpr std::size_t kFewestKeys = 200;
  constexpr std::size_t kFewestRows = 4;
  TextBlock block = start_of(shape.span, 64 << 10, file, options);
  block.text.resize(whole_records_length(block, shape.kind));
  if (block.text.empty()) return {};
  const JsonRecords records = parse_json_records(block, shape, options, file.name());
  std::map<const JsonColumn*, std::pair<std::size_t, std::size_t>> keys_and_uses;
  for (const JsonColumn& field : records.fields) {
    if (field.parent == nullptr) continue;
    ++keys_and_uses[field.parent].first;
    keys_and_uses[field.parent].second += field.uses;
  }
  std::set<std::string> maps;
  for (const auto& [object, counts] : keys_and_uses) {
    if (object->uses >= kFewestRows && counts.first >= kFewestKeys && counts.second < 2 * counts.first)
      maps.insert(object->name);
  }
  return maps;
}

std::vector<ImportWarning> read_records(const InputFile& file, const JsonShape& shape,
                                        const ImportOptions& options, const CellSink& sink,
                                        const Progress& progress) {
  constexpr std::size_t kBlockBytes = 768 << 10;
  TextReader reader(file, options);
  reader.keep_to(shape.span.begin, shape.span.end);
  std::vector<ImportWarning> warnings = shape.warnings;
  const auto cut = [&](const TextBlock& block) { return whole_records_length(block, shape.kind); };
  const TextReader::Parser parse = [&](TextBlock& block) {
    const JsonRecords records = parse_json_records(block, shape, options, file.name());
    add_records(records, block, sink);
    // Only the last block can end early.
    if (records.cut_line) {
      warnings.push_back(
          {fmt::format("Left out 1 row that is cut off, at line {} of {}.", *records.cut_line, file.name())});
    } else if (records.is_unclosed) {
      warnings.push_back(
          {fmt::format("{} ends before its closing bracket; the rows up to there were read.", file.name())});
    }
  };
  const std::size_t block_bytes =
      shape.kind == Kind::Columns ? shape.span.end - shape.span.begin + 1 : kBlockBytes;
  const std::vector<ImportWarning> more = reader.parse_blocks(
      block_bytes, cut, [&] { return TextReader::Parser(parse); }, sink, progress);
  warnings.insert(warnings.end(), more.begin(), more.end());
  return warnings;
}

}  // namespace

CellSource json_source(const InputFile& file, const ImportOptions& options, ImportOptions& detected,
                       const Progress& progress) {
  constexpr std::uint64_t kMostColumnBytes = std::uint64_t{2} << 30;
  TextReader reader(file, options);
  JsonShape shape = find_json_shape(reader, file.name(), options, progress);
  if (!shape.path.empty()) detected.table = shape.path;
  if (shape.kind == Kind::Columns && shape.span.end - shape.span.begin > kMostColumnBytes)
    refuse(file.name() +
           " is past the limit of 2 GiB for JSON that is written column by column. Save it as JSON Lines.");
  if (shape.names_span) shape.names = header_names(*shape.names_span, file, options);
  if (!options.skip_nested) shape.maps = maps_in(shape, file, options);

  CellSource source{file.name(), "line", options};
  source.options.decimal_mark = '.';
  source.options.separator.reset();
  source.read = [&file, &progress, shape = std::move(shape), options](const CellSink& sink) {
    return read_records(file, shape, options, sink, progress);
  };
  return source;
}

}  // namespace clscope
