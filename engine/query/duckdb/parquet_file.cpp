#include "engine/query/duckdb/parquet_file.h"

#include <algorithm>
#include <cstring>
#include <fstream>

#include "engine/system/files/mapped_file.h"
#include "engine/text/ascii.h"
#include "engine/text/utf8.h"

namespace clscope::query::duckdb {

std::optional<std::filesystem::path> parquet_file_of(const NamedTable& table) {
  const TableOrigin& origin = table.origin;
  if (origin.files.size() != 1 || !origin.is_as_stored || !origin.is_as_stored()) return std::nullopt;
  std::error_code ignored;
  const std::filesystem::path file = std::filesystem::canonical(origin.files.front(), ignored);
  // A folder KEY=VALUE adds a column, and DuckDB would take the other signs for a pattern.
  const std::string paths = std::filesystem::absolute(origin.files.front()).string() + file.string();
  if (!std::filesystem::is_regular_file(file, ignored) ||
      paths.find_first_of("=*?[\\") != std::string::npos || valid_utf8(paths) != paths)
    return std::nullopt;
  std::string start(4, '\0');
  std::ifstream(file).read(start.data(), std::ssize(start));
  return start == "PAR1" ? std::optional(file) : std::nullopt;
}

bool may_have_column(const std::filesystem::path& parquet_file, const std::string& name) {
  constexpr std::size_t kTrailerBytes = 8;  // the footer's length, then PAR1
  const MappedFile file(parquet_file);
  std::string_view bytes = file.bytes();
  // clscope spells other names itself: a.b for a field, a_2 for a name that repeats.
  const auto is_plain = [](char c) { return is_letter(c) || c == '_'; };
  if (bytes.size() < kTrailerBytes || !std::ranges::all_of(name, is_plain)) return true;
  std::uint32_t length = 0;
  std::memcpy(&length, &bytes[bytes.size() - kTrailerBytes], sizeof length);
  bytes.remove_prefix(bytes.size() - std::min(bytes.size(), length + kTrailerBytes));
  return clscope::lower_case(bytes).find(clscope::lower_case(name)) != std::string::npos;
}

}  // namespace clscope::query::duckdb
