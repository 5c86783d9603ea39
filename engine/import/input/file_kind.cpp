#include "engine/import/input/file_kind.h"

#include <fmt/format.h>

#include <array>

#include "engine/capture/format/layout.h"
#include "engine/import/problems.h"
#include "engine/text/ascii.h"

namespace clscope {
namespace {

using namespace std::string_view_literals;

struct ForeignFormat {
  std::string_view magic;
  std::string_view name;
  std::string_view advice;
  std::string_view holds = {};  // somewhere in the first bytes
  std::size_t offset = 0;
};

constexpr std::string_view kSaveSheet = "Save the sheet as .xlsx or CSV and open that.";
constexpr std::string_view kExport = "Export the table as CSV or Parquet and open that.";
constexpr std::string_view kUnpack = "Unpack it and open the files inside.";
constexpr std::string_view kNoTable = "It holds no table that clscope can read.";

constexpr auto kForeignFormats = std::to_array<ForeignFormat>({
    {"PK\3\4", "an archive within an archive", kUnpack},
    {"\xd0\xcf\x11\xe0", "an Excel 97-2003 workbook or another old Office file", kSaveSheet},
    {"SQLite format 3\0"sv, "an SQLite database", kExport},
    {"DUCK", "a DuckDB database", kExport, "\0\0\0"sv, 8},
    {"\x89HDF", "an HDF5 file", kExport},
    {"CDF\1", "a NetCDF file", kExport},
    {"CDF\2", "a NetCDF file", kExport},
    {"ORC", "an ORC file", kExport, "\0"sv},
    {"Obj\1", "an Avro file", kExport},
    {"FEA1", "a Feather version 1 file", kExport, "\0"sv},
    {"MATLAB 5.0", "a MATLAB file", kExport},
    {"$FL2", "an SPSS file", kExport},
    {"<stata_dta>", "a Stata file", kExport},
    {"RDX3\n", "an R data file", kExport},
    {"X\n\0\0"sv, "an R data file", kExport},
    {"\x80\4\x95", "a Python pickle", kExport},
    {"\x80\5\x95", "a Python pickle", kExport},
    {"\x1f\x8b\x08", "compressed twice", "Decompress it once first."},
    {"7z\xbc\xaf", "a 7-Zip archive", kUnpack},
    {"Rar!\x1a", "a RAR archive", kUnpack},
    {"ustar", "an archive within an archive", kUnpack, "\0"sv, 257},
    {"%PDF-", "a PDF document", kNoTable},
    {"{\\rtf", "a Rich Text document", "Save it as plain text and open that."},
    {"\x89PNG", "a PNG image", kNoTable},
    {"\xff\xd8\xff", "a JPEG image", kNoTable},
    {"\177ELF", "a program", kNoTable},
    {"version https://git-lfs", "a Git LFS pointer", "Fetch the file itself with git lfs pull."},
});

bool is_binary(std::string_view start) {
  std::size_t others = 0;
  std::size_t controls = 0;
  std::size_t runs_of_nuls = 0;
  for (std::size_t i = 0; i < start.size(); ++i) {
    const char c = start[i];
    others += c != '\0' ? 1 : 0;
    runs_of_nuls += c == '\0' && (i == 0 || start[i - 1] != '\0') ? 1 : 0;
    // Tabs, line ends, form feeds, colour codes and the ASCII separators do occur in text.
    controls += (c > 0 && c < '\t') || (c > '\r' && c < '\x1a') ? 1 : 0;
  }
  // A log may pad its cells with NULs. Numbers have them too, but with few bytes in between and no lines.
  const bool has_lines = start.find_first_of("\r\n") != std::string_view::npos;
  return controls * 50 > others || runs_of_nuls * 5 > others ||
         (!has_lines && others * 50 < start.size() * 49);
}

bool is_json(std::string_view text) {
  // JSON under a code fence or a comment is still JSON, whose reader then names the line.
  while (text.starts_with("```") || text.starts_with("//") || text.starts_with("/*")) {
    text = trimmed(text.substr(std::min(text.find_first_of("\r\n"), text.size())));
  }
  const bool in_array = take_prefix(text, "[");
  text = trimmed(text);
  if (take_prefix(text, "{")) return trimmed(text).starts_with('"') || trimmed(text).starts_with('}');
  if (!in_array || text.empty()) return in_array;
  return is_digit(text[0]) || text[0] == '[' || text[0] == ']' || text[0] == '"' || text[0] == '-' ||
         std::ranges::any_of(std::array{"null", "true", "false", "nan,"},
                             [&](const char* word) { return text.starts_with(word); });
}

}  // namespace

std::string_view compression_of(std::string_view start) {
  // pzstd starts with a frame that a reader skips.
  if (start.starts_with("\x28\xb5\x2f\xfd") || start.starts_with("\x50\x2a\x4d\x18")) return "zstd";
  if (start.starts_with("\3757zXZ")) return "xz";
  if (start.starts_with("BZh") && start.size() > 4 && start.substr(4).starts_with("1AY&SY")) return "bzip2";
  if (start.starts_with("\4\x22\x4d\x18")) return "lz4";
  return start.starts_with("\x1f\x8b\x08") ? "gzip" : "";
}

bool has_compression_suffix(std::string_view name) {
  return is_one_of(name.substr(std::min(name.rfind('.'), name.size())),
                   {".gz", ".zst", ".zstd", ".xz", ".bz2", ".lz4"});
}

bool is_archive(std::string_view start) {
  constexpr std::size_t kTarMagicAt = 257;
  return start.starts_with("PK\3\4") ||
         (start.size() > kTarMagicAt && start.substr(kTarMagicAt).starts_with("ustar") &&
          start.find('\0') < kTarMagicAt);
}

std::optional<FileFormat> binary_format_of(std::string_view start, const std::string& name) {
  if (start.starts_with(capture::kFileMagic)) return FileFormat::Capture;
  if (start.starts_with("\x93NUMPY")) return FileFormat::Npy;
  if (start.starts_with("PAR1") &&
      (start.size() == 4 || start[4] < '\t' || start[4] == '\x15' || is_binary(start))) {
    return FileFormat::Parquet;
  }
  const bool is_arrow_stream = start.starts_with("\xff\xff\xff\xff") && start.size() > 12 && start[7] == 0 &&
                               start.substr(9, 3) == "\0\0\0"sv && start[8] != 0;
  if (start.starts_with("ARROW1\0"sv) || is_arrow_stream) return FileFormat::Arrow;
  for (const ForeignFormat& format : kForeignFormats) {
    if (start.size() > format.offset && start.substr(format.offset).starts_with(format.magic) &&
        start.find(format.holds) != std::string_view::npos) {
      refuse(fmt::format("{} is {}. {}", name, format.name, format.advice));
    }
  }
  return std::nullopt;
}

void refuse_binary_data(const std::string& name) {
  refuse(
      name + " holds binary data in no known format. If it is a dump of a buffer, choose its element type.",
      {{"Read it as float32", {"element-type", "float32"}}, {"Read it as int32", {"element-type", "int32"}}});
}

FileFormat text_format_of(std::string_view start, const std::string& name) {
  if (is_binary(start)) refuse_binary_data(name);
  const std::string text = lower_case(trimmed(start).substr(0, 4096));
  if (text.starts_with("<!doctype html") || text.starts_with("<html") || text.starts_with("<table")) {
    refuse(name +
           " is a web page (HTML), perhaps saved in place of a download. Save the data itself as CSV.");
  }
  if (text.starts_with("<?xml")) refuse(fmt::format("{} is XML. {}", name, kExport));
  return is_json(text) ? FileFormat::Json : FileFormat::Delimited;
}

}  // namespace clscope
