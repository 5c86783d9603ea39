#include "engine/import/input/partitions.h"

#include <algorithm>
#include <charconv>

#include "engine/import/cells/typed_columns.h"
#include "engine/import/problems.h"
#include "engine/text/ascii.h"
#include "engine/text/utf8.h"

namespace clscope {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostFiles = 100'000;

// Writers leave marks and checksums beside the data: _SUCCESS, .part-0.crc.
bool is_hidden(const fs::path& path) {
  const std::string name = path.filename();
  return name.starts_with('.') || (name.starts_with('_') && name.find('=') == std::string::npos);
}

void add_files_under(const fs::path& folder, std::vector<fs::path>& files) {
  const std::string patterns = std::string(kPatternsInFolder) + ' ';
  const auto first = std::ssize(files);
  std::error_code error;
  for (fs::recursive_directory_iterator at(folder, error); !error && at != fs::end(at); at.increment(error)) {
    const fs::path& path = at->path();
    if (is_hidden(path)) at.disable_recursion_pending();
    const bool is_data = !path.has_extension() || patterns.find('*' + lower_case(path.extension().string()) +
                                                                ' ') != std::string::npos;
    if (!is_hidden(path) && is_data && at->is_regular_file(error)) files.push_back(path);
    if (files.size() > kMostFiles) refuse(folder.string() + " has more than the limit of 100,000 files.");
  }
  if (error) refuse("Cannot read the folder " + folder.string() + ": " + error.message());
  if (std::ssize(files) == first) refuse(folder.string() + " is a folder without data files.");
  std::sort(files.begin() + first, files.end());
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (; !text.empty(); text.remove_prefix(1)) {
    unsigned char byte = text[0];
    const bool is_escape = byte == '%' && text.size() >= 3 &&
                           std::from_chars(&text[1], text.data() + 3, byte, 16).ptr == text.data() + 3;
    decoded += is_escape ? static_cast<char>(byte) : text[0];
    if (is_escape) text.remove_prefix(2);
  }
  return valid_utf8(decoded);
}

using Partition = std::vector<std::pair<std::string, Value>>;

Partition partition_of(const fs::path& file) {
  Partition partition;
  for (const std::string folder : file.parent_path()) {
    const std::size_t equals = folder.find('=');
    if (equals == 0 || equals == std::string::npos) continue;
    const std::string value = percent_decoded(folder.substr(equals + 1));
    const bool is_null = value.empty() || value == "__HIVE_DEFAULT_PARTITION__" || value == "NULL";
    partition.emplace_back(percent_decoded(folder.substr(0, equals)), is_null ? Value{} : value);
  }
  return partition;
}

// From a row for each file to a row for each row of the files.
ColumnSource repeated(ColumnSource source, const std::vector<std::uint64_t>& file_ends) {
  std::vector<std::int64_t> ordinals(file_ends.size());
  std::vector<std::uint8_t> has_value(file_ends.size(), 1);
  source.read(0, ordinals, has_value);
  source.release = nullptr;
  source.read = [=](std::uint64_t row, std::span<std::int64_t> values, std::span<std::uint8_t> present) {
    std::size_t file = std::ranges::upper_bound(file_ends, row) - file_ends.begin();
    for (std::size_t i = 0; i < values.size(); ++i) {
      while (row + i >= file_ends[file]) ++file;
      values[i] = ordinals[file];
      present[i] = has_value[file];
    }
  };
  return source;
}

}  // namespace

std::vector<fs::path> files_in(const std::vector<fs::path>& paths) {
  std::vector<fs::path> files;
  for (const fs::path& path : paths) {
    if (std::error_code unknown; path != "-" && fs::is_directory(path, unknown)) {
      add_files_under(path, files);
    } else {
      files.push_back(path);
    }
  }
  return files;
}

void add_partition_columns(LoadedColumns& loaded, const std::vector<fs::path>& files,
                           const ImportOptions& options, const Progress& progress) {
  std::vector<Partition> partitions(files.size());
  std::ranges::transform(files, partitions.begin(), partition_of);
  for (const auto& [key, first_value] : partitions.front()) {
    const auto is_key = [&key = key](const std::string& name) { return equals_ignoring_case(name, key); };
    if (std::ranges::any_of(loaded.columns, is_key, &ColumnSource::name) ||
        std::ranges::any_of(loaded.unread_columns, is_key))
      continue;
    std::vector<Value> values;
    for (const Partition& partition : partitions) {
      const auto found = std::ranges::find_if(partition, is_key, &Partition::value_type::first);
      if (found != partition.end()) values.push_back(found->second);
    }
    if (values.size() < files.size()) continue;
    // month=01 is a number, whatever a cell of that spelling would be.
    ImportOptions typing = options;
    const auto is_short_number = [](const Value& value) {
      return is_null(value) || (to_text(value).size() <= 2 && std::ranges::all_of(to_text(value), is_digit));
    };
    if (std::ranges::all_of(values, is_short_number)) typing.types.try_emplace(key, Type::Integer);
    loaded.columns.push_back(repeated(retyped_column(source_of_values(key, Type::Text, values), files.size(),
                                                     typing, loaded.warnings, progress),
                                      loaded.file_ends));
  }
}

}  // namespace clscope
