// What a ZIP or tar archive holds: a workbook, NumPy arrays, or data files.
#pragma once

#include <vector>

#include "engine/import/input/byte_stream.h"

namespace clscope {

// The paths of its files, but for hidden ones such as macOS adds.
std::vector<std::string> members_of(const InputFile& archive, const ImportOptions& options);

// Xlsx or Npz; nothing for an archive of files. Refuses any other kind of document.
std::optional<FileFormat> format_of_archive(const std::vector<std::string>& members, const std::string& name);

// The contents of one member; nothing if there is none of that path.
std::optional<ByteReader> open_member(const InputFile& archive, std::string_view path,
                                      const ImportOptions& options);

// Puts the archive's only file, or the one that the options name, in its place. Returns that file's path.
std::string unpack(InputFile& archive, const std::vector<std::string>& members, const ImportOptions& options,
                   const Progress& progress);

}  // namespace clscope
