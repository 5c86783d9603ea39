// Makes a buffer's contents from its text: [TYPE:][WxH:]FILL.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "engine/job/progress.h"
#include "engine/launch/data_array.h"
#include "engine/launch/extent.h"
#include "engine/table/table.h"

namespace clscope {

// A column of a loaded table, which "column:NAME" reads.
struct LoadedColumn {
  std::string name;  // "trips.fare"
  TablePtr table;
  std::size_t index = 0;
};

struct ArraySources {
  std::filesystem::path folder;  // of a relative @FILE
  std::vector<LoadedColumn> columns;
  std::map<std::string, SharedBytes> data;  // for "data:KEY"
  Symbols symbols;                          // for counts and shapes
  std::uint64_t most_bytes = UINT64_MAX;
  std::uint64_t seed = 0;             // of "random:N" without its own
  std::optional<ImageFormat> format;  // while an image is being filled
  bool sizes_only = false;  // zeros:, fill:, range: and random: then give bytes that must not be read
  Progress progress;
  std::vector<std::string> warnings;  // added to while reading
};

// Takes a leading "float4:" off the text.
std::optional<ClType> take_type_prefix(std::string_view& text);

// The fills are zeros:N, fill:N:VALUE, range:N, random:N[:SEED], a list, structs as JSON, bytes:HEX,
// @FILE[:COLUMN], column:NAME and data:KEY; N may be WxH. Throws LaunchError for text that does not parse,
// and Error for data that does not fit.
DataArray make_array(std::string_view text, std::optional<ClType> declared, ArraySources& sources);

// The FILE[:COLUMN] of a fill that reads a file.
std::optional<std::string_view> file_text_in(std::string_view text);

// Whether the fill reads a loaded table.
bool reads_column(std::string_view text);

// Zeros, once the size is known to be within the limit.
DataArray allocate_array(const ClType& type, std::uint64_t elements, const ArraySources& sources);

// The elements that this many numbers make. Throws Error where some are left over.
std::uint64_t whole_elements(const ClType& type, std::uint64_t numbers);

}  // namespace clscope
