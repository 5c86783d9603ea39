#include "tests/fuzz/fuzzed_import.h"

#include <sys/mman.h>

#include <cstdio>
#include <cstdlib>

#include "engine/import/import.h"
#include "engine/system/files/descriptor.h"

namespace clscope::test {
namespace {

std::string contents_of(const std::filesystem::path& file, const ImportOptions& options) {
  constexpr std::uint64_t kMostRows = 300;
  try {
    const TablePtr table = import_table({file}, options).table;
    std::string text = std::to_string(table->rows);
    for (std::size_t column = 0; column < table->columns.size(); ++column) {
      text += '\n' + table->columns[column].name + ' ' + std::string(type_name(table->columns[column].type));
      for (std::uint64_t row = 0; row < std::min(table->rows, kMostRows); ++row)
        text += '|' + to_text(table->cell(row, column));
    }
    return text;
  } catch (const ImportError&) {
    return "refused";
  }
}

}  // namespace

void import_fuzzed(std::span<const std::uint8_t> bytes, std::span<const ImportSetting> settings) {
  static const Descriptor file(memfd_create("fuzzed", 0));
  static const int no_importer = setenv("CLSCOPE_ARROW_IMPORTER", "/nonexistent", 1);
  if (bytes.empty()) return;
  const auto size = static_cast<ssize_t>(bytes.size() - 1);
  if (no_importer != 0 || ftruncate(file.number(), size) != 0 ||
      pwrite(file.number(), bytes.data(), size, 0) != size)
    std::abort();
  const std::string path = "/proc/self/fd/" + std::to_string(file.number());

  ImportOptions options;
  options.ignores_unknown_columns = true;
  if (const std::size_t choice = bytes.back() % (2 * settings.size()); choice < settings.size())
    apply_setting(options, settings[choice]);
  options.block_bytes = 8192;
  const std::string whole = contents_of(path, options);
  options.block_bytes = 5 + bytes.size() / 6;
  const std::string in_blocks = contents_of(path, options);
  if (whole == in_blocks) return;
  std::fprintf(stderr, "In one block:\n%s\nIn several:\n%s\n", whole.c_str(), in_blocks.c_str());
  std::abort();
}

}  // namespace clscope::test
