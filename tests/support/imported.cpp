#include "tests/support/imported.h"

#include "tests/support/places.h"

namespace clscope::test {

ImportOptions options_of(const Settings& settings) {
  ImportOptions options;
  for (const ImportSetting& setting : settings) apply_setting(options, setting);
  return options;
}

ImportedTable import_bytes(std::string_view bytes, const Settings& settings, std::size_t block_bytes) {
  const ScratchFolder folder;
  ImportOptions options = options_of(settings);
  options.block_bytes = block_bytes;
  return import_table({folder.write("data", bytes)}, options);
}

std::string spelled(const Table& table) {
  std::string text;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    text += (i > 0 ? "; " : "") + table.columns[i].name + ' ' +
            std::string(type_name(table.columns[i].type)) + ": ";
    for (std::uint64_t row = 0; row < table.rows; ++row)
      text += (row > 0 ? "|" : "") + to_text(table.cell(row, i));
  }
  return text;
}

std::string warnings_of(const ImportedTable& imported) {
  std::string text;
  for (const ImportWarning& warning : imported.report.warnings) text += warning.text_with_flags() + '\n';
  return text;
}

std::string outcome_of(std::string_view bytes, const Settings& settings, std::size_t block_bytes) {
  try {
    return spelled(*import_bytes(bytes, settings, block_bytes).table);
  } catch (const ImportError& error) {
    return std::string("refused: ") + error.what();
  }
}

}  // namespace clscope::test
