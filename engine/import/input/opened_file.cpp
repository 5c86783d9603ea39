#include "engine/import/input/opened_file.h"

#include "engine/import/input/archives.h"
#include "engine/import/input/file_kind.h"
#include "engine/import/limits.h"
#include "engine/import/problems.h"
#include "engine/import/text/text_reader.h"
#include "engine/import/workbook/workbook.h"
#include "engine/text/ascii.h"
#include "engine/text/utf8.h"

namespace clscope {
namespace {

std::vector<std::string> first_lines_of(std::string_view text) {
  constexpr std::size_t kLines = 30;
  constexpr std::size_t kLongest = 400;
  std::vector<std::string> lines;
  while (!text.empty() && lines.size() < kLines) {
    lines.push_back(printable(text.substr(0, std::min(text.find_first_of("\r\n"), kLongest))));
    text.remove_prefix(std::min(first_line_length(text), text.size()));
  }
  return lines;
}

std::string start_of(const InputFile& file, ImportReport& found) {
  ByteStream bytes(file, kMaxExpansion);
  if (!bytes.compression().empty()) found.compression = bytes.compression();
  std::string start(kStartBytes, '\0');
  start.resize(bytes.read(start));
  if (start.empty()) refuse(file.name() + " is empty.");
  return start;
}

void decompress(InputFile& file, const ImportOptions& options, const Progress& progress) {
  ByteStream bytes(file, options.max_expansion.value_or(kMaxExpansion));
  if (!bytes.compression().empty())
    file.replace_contents([&](std::span<char> buffer) { return bytes.read(buffer); }, progress);
}

FileFormat open_text(const InputFile& file, std::optional<FileFormat> format, const ImportOptions& options,
                     ImportReport& found) {
  TextReader reader(file, options);
  const std::string_view sample = reader.peek(kStartBytes);
  if (!format) format = text_format_of(sample, file.name());
  found.detected.encoding = reader.encoding();
  found.first_lines = first_lines_of(sample);
  return *format;
}

FileFormat format_of(InputFile& file, ImportOptions& options, ImportReport& found, const Progress& progress) {
  std::string start = start_of(file, found);
  std::optional<FileFormat> format = options.format;
  if (is_archive(start)) {
    decompress(file, options, progress);
    const std::vector<std::string> members = members_of(file, options);
    if (!format) format = format_of_archive(members, file.name());
    if (format == FileFormat::Xlsx) {
      open_workbook(file, options, found, progress);
    } else if (format != FileFormat::Npz) {
      const std::string member = unpack(file, members, options, progress);
      if (found.compression.empty()) found.compression = start.starts_with("PK") ? "zip" : "tar";
      if (members.size() > 1 || options.table == member)
        found.detected.table = std::exchange(options.table, {});
      start = start_of(file, found);
    }
  } else if (format == FileFormat::Xlsx || format == FileFormat::Npz) {
    refuse(file.name() + " is not a ZIP archive, as .xlsx and .npz files are.");
  }
  if (!format) format = binary_format_of(start, file.name());
  if (!format || is_text(*format)) return open_text(file, format, options, found);
  decompress(file, options, progress);
  return *format;
}

}  // namespace

FileFormat settle_format(InputFile& file, ImportOptions& options, ImportReport& found,
                         const Progress& progress) {
  if (file.size() == 0) refuse(file.name() + " is empty.");
  FileFormat format = FileFormat::Raw;
  if (options.format ? options.format != FileFormat::Raw : !options.element_type) {
    format = format_of(file, options, found, progress);
  } else if (has_compression_suffix(file.name())) {
    // A raw dump may start with any bytes, so only its name can say that it is compressed.
    start_of(file, found);
    decompress(file, options, progress);
  }
  found.detected.format = format;
  if (format == FileFormat::Raw) found.detected.element_type = options.element_type;
  if (options.table && format != FileFormat::Capture && format != FileFormat::Json &&
      format != FileFormat::Npz)
    refuse(file.name() + " holds one table, so there is none to choose by name.");
  return format;
}

}  // namespace clscope
