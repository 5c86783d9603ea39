#include "engine/import/input/archives.h"

#include <fmt/format.h>

#include "engine/import/limits.h"
#include "engine/import/problems.h"
#include "engine/text/ascii.h"

namespace clscope {
namespace {

std::shared_ptr<ByteStream> open_archive(const InputFile& archive, const ImportOptions& options) {
  return std::make_shared<ByteStream>(archive, options.max_expansion.value_or(kMaxExpansion),
                                      ByteStream::Of::Members);
}

}  // namespace

std::vector<std::string> members_of(const InputFile& archive, const ImportOptions& options) {
  std::vector<std::string> members;
  const auto bytes = open_archive(archive, options);
  while (std::optional<std::string> path = bytes->next_member()) {
    if (!std::filesystem::path(*path).filename().string().starts_with('.'))
      members.push_back(std::move(*path));
  }
  return members;
}

std::optional<FileFormat> format_of_archive(const std::vector<std::string>& members,
                                            const std::string& name) {
  const auto has = [&](std::string_view path) { return std::ranges::count(members, path) > 0; };
  if (members.empty()) refuse(name + " is an archive without files.");
  if (has("xl/workbook.xml")) return FileFormat::Xlsx;
  if (has("xl/workbook.bin") || (has("content.xml") && has("mimetype")))
    refuse(name +
           " is an OpenDocument file or a binary workbook. Save the sheet as .xlsx or CSV and open that.");
  if (has("[Content_Types].xml"))
    refuse(name + " is an Office document. It holds no table that clscope can read.");
  const auto is_array = [](const std::string& path) { return path.ends_with(".npy"); };
  return std::ranges::all_of(members, is_array) ? std::optional(FileFormat::Npz) : std::nullopt;
}

std::optional<ByteReader> open_member(const InputFile& archive, std::string_view path,
                                      const ImportOptions& options) {
  const auto bytes = open_archive(archive, options);
  while (const std::optional<std::string> found = bytes->next_member()) {
    if (equals_ignoring_case(*found, path) && (*found == path || path.starts_with("xl/")))
      return [bytes](std::span<char> buffer) { return bytes->read(buffer); };
  }
  return std::nullopt;
}

std::string unpack(InputFile& archive, const std::vector<std::string>& members, const ImportOptions& options,
                   const Progress& progress) {
  if (members.size() > 1 && !options.table) {
    refuse(fmt::format("{} is an archive of {} files. Choose one, or unpack it and open the folder.",
                       archive.name(), members.size()),
           other_table_fixes(members));
  }
  const std::string& path =
      members[members.size() > 1 ? place_of_table(*options.table, members, archive.name()) : 0];
  archive.replace_contents(open_member(archive, path, options).value(), progress);
  return path;
}

}  // namespace clscope
