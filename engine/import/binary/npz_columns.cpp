#include "engine/import/binary/npz_columns.h"

#include <fmt/format.h>

#include "engine/import/binary/array_columns.h"
#include "engine/import/input/archives.h"
#include "engine/import/problems.h"
#include "engine/text/ascii.h"

namespace clscope {
namespace {

std::vector<std::string> array_names(const InputFile& file, const ImportOptions& options) {
  std::vector<std::string> names;
  for (const std::string& member : members_of(file, options)) {
    if (member.ends_with(".npy")) names.push_back(member.substr(0, member.size() - 4));
  }
  if (names.empty()) refuse(file.name() + " holds no NumPy array.");
  require_few_columns(names.size(), file.name());
  return names;
}

LoadedColumns read_array(std::span<const InputFile> files, const std::string& name,
                         const ImportOptions& options, const Progress& progress) {
  std::vector<InputFile> arrays;
  for (const InputFile& file : files) {
    const std::optional<ByteReader> read = open_member(file, name + ".npy", options);
    if (!read) refuse(fmt::format("{} has no array {}.", file.name(), excerpt(name)));
    arrays.emplace_back(fmt::format("{} in {}", excerpt(name), file.name()), *read, progress);
  }
  return array_columns(arrays, FileFormat::Npy, options, progress, name);
}

}  // namespace

LoadedColumns npz_columns(std::span<const InputFile> files, const ImportOptions& options,
                          const Progress& progress) {
  const std::vector<std::string> names = array_names(files[0], options);
  for (const InputFile& file : files.subspan(1))
    require_same_columns(array_names(file, options), file.name(), names, files[0].name());
  if (options.table)
    return read_array(files, names[place_of_table(*options.table, names, files[0].name())], options,
                      progress);

  LoadedColumns loaded;
  std::vector<std::pair<std::string, LoadedColumns>> arrays;
  std::map<std::vector<std::uint64_t>, std::size_t> uses;
  for (const std::string& name : names) {
    try {
      LoadedColumns array = read_array(files, name, options, progress);
      ++uses[array.file_ends];
      arrays.emplace_back(name, std::move(array));
    } catch (const ImportError& error) {
      // Settings are often saved beside the arrays, as Python objects.
      if (names.size() == 1 || !error.problem().fixes.empty()) throw;
      loaded.warnings.push_back({error.problem().message + " It was left out."});
    }
  }
  if (arrays.empty()) return loaded;
  // Single values, however many, are settings too.
  loaded.file_ends = std::ranges::max_element(uses, {}, [&](const auto& use) {
                       return std::tuple(use.first.back() > files.size(), use.second, use.first.back());
                     })->first;
  loaded.rows = loaded.file_ends.back();
  std::vector<std::string> others;
  for (auto& [name, array] : arrays) {
    if (array.file_ends != loaded.file_ends) {
      others.push_back(name);
      continue;
    }
    std::ranges::move(array.columns, std::back_inserter(loaded.columns));
    std::ranges::move(array.warnings, std::back_inserter(loaded.warnings));
    require_few_columns(loaded.columns.size(), files[0].name());
  }
  if (!others.empty()) {
    loaded.warnings.push_back({fmt::format("Left out the arrays of {} that do not have {} rows, such as {}.",
                                           files[0].name(), loaded.rows, excerpt(others[0])),
                               other_table_fixes(others)});
  }
  return loaded;
}

}  // namespace clscope
