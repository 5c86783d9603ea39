#include "engine/import/binary/capture_columns.h"

#include "engine/capture/views/sheets.h"
#include "engine/text/utf8.h"

namespace clscope {

LoadedColumns capture_columns(const std::filesystem::path& path, std::string_view table,
                              const Progress& progress) {
  using Kind = capture::SheetColumn::Kind;
  const capture::CapturePtr capture = capture::read_capture(path, progress);
  capture::Sheet sheet = capture::sheet_of(*capture, table);
  LoadedColumns loaded{sheet.rows};
  for (capture::SheetColumn& column : sheet.columns) {
    if (column.name.empty()) continue;
    ColumnSource source{column.name, column.kind == Kind::Label  ? Type::Text
                                     : column.kind == Kind::Flag ? Type::Boolean
                                                                 : Type::Integer};
    if (source.type == Type::Text) {
      const auto dictionary = std::make_shared<Dictionary>();
      for (const std::string& label : column.labels) dictionary->append(label);
      source.dictionary = dictionary;
    }
    source.read = [capture, value = std::move(column.value)](std::uint64_t first_row,
                                                             std::span<std::int64_t> ordinals,
                                                             std::span<std::uint8_t> present) {
      for (std::size_t index = 0; index < ordinals.size(); ++index) {
        const std::int64_t own = value(first_row + index);
        present[index] = own == capture::kUnknown ? 0 : 1;
        ordinals[index] = own == capture::kUnknown ? 0 : own;
      }
    };
    loaded.columns.push_back(std::move(source));
  }
  for (std::size_t index = 0; table == capture::kSheetNames.front() && index < capture->notes.size(); ++index)
    loaded.warnings.emplace_back().message = printable(capture->notes[index]);
  return loaded;
}

}  // namespace clscope
