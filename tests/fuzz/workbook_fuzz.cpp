// A workbook's sheet, texts and styles, between NULs. They are packed here, since an archive's checksums
// would stop nearly every changed input.
#include <archive.h>
#include <archive_entry.h>

#include <string>

#include "engine/text/pieces.h"
#include "tests/fuzz/fuzzed_import.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::vector<clscope::ImportSetting> settings{{"text", "as-written"}, {"table", "a"}};
  const std::string text(data, data + size);
  std::vector<std::string_view> parts = clscope::split_at(text, {"\0", 1});
  parts.resize(3, "<none/>");
  const std::pair<const char*, std::string_view> members[] = {
      {"xl/workbook.xml", R"(<b><sheets><sheet name="a" r:id="1"/></sheets></b>)"},
      {"xl/_rels/workbook.xml.rels", R"(<r><Relationship Id="1" Type="/worksheet" Target="0"/>
          <Relationship Type="/sharedStrings" Target="1"/><Relationship Type="/styles" Target="2"/></r>)"},
      {"xl/0", parts[0]},
      {"xl/1", parts[1]},
      {"xl/2", parts[2]}};

  std::vector<std::uint8_t> packed(2 * size + 4096);
  std::size_t used = 0;
  archive* zip = archive_write_new();
  archive_write_set_format_zip(zip);
  archive_write_zip_set_compression_store(zip);
  archive_write_open_memory(zip, packed.data(), packed.size() - 1, &used);
  for (const auto& [path, content] : members) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, path);
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_write_header(zip, entry);
    archive_write_data(zip, content.data(), content.size());
    archive_entry_free(entry);
  }
  archive_write_free(zip);
  packed[used] = static_cast<std::uint8_t>(size);  // chooses the setting
  clscope::test::import_fuzzed({packed.data(), used + 1}, settings);
  return 0;
}
