#include "engine/import/text/json_source.h"

#include "engine/import/text/json_records.h"
#include "engine/text/ascii.h"

namespace clscope {
namespace {

void add_records(TextBlock& block, bool in_array, const std::string& file, const CellSink& sink) {
  const JsonRecords records = parse_json_records(block, in_array, file);
  std::vector<std::string_view> cells(records.lines.size());
  const auto column = [&](std::size_t index) {
    const JsonColumn& found = records.columns[index];
    std::fill(cells.begin(), cells.end(), std::string_view());
    for (const JsonColumn::Cell& cell : found.cells)
      cells[cell.row] = {block.text.data() + cell.start, cell.size};
    return CellColumn{found.key, cells, found.only_strings, found.is_nested};
  };
  const auto cell = [&](std::size_t row, std::size_t index) {
    const auto& found = records.columns[index].cells;
    const auto at = std::ranges::lower_bound(found, row, {}, &JsonColumn::Cell::row);
    return at == found.end() || at->row != row ? std::string_view()
                                               : std::string_view(block.text).substr(at->start, at->size);
  };
  sink.add({block.index, block.first_line, records.lines, block.is_ascii, records.columns.size(), column,
            block.text, cell});
}

}  // namespace

CellSource json_source(const InputFile& file, const ImportOptions& options, const Progress& progress) {
  CellSource source{file.name(), "line", options};
  source.options.decimal_mark = '.';
  source.read = [&file, &progress, options](const CellSink& sink) {
    constexpr std::size_t kBlockBytes = 768 << 10;
    TextReader reader(file, options);
    const bool in_array = without_blanks(reader.peek(4096)).starts_with('[');
    const auto cut = [&](const TextBlock& block) { return whole_records_length(block, in_array); };
    const TextReader::Parser parse = [&](TextBlock& block) {
      add_records(block, in_array, file.name(), sink);
    };
    return reader.parse_blocks(
        kBlockBytes, cut, [&] { return TextReader::Parser(parse); }, sink, progress);
  };
  return source;
}

}  // namespace clscope
