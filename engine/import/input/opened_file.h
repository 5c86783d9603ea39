// Finds out what a file holds, and takes off whatever packing its reader cannot read through.
#pragma once

#include "engine/import/import.h"
#include "engine/import/input/input_file.h"

namespace clscope {

// Whether its reader is a CellSource. A workbook has become delimited text by then.
constexpr bool is_text(FileFormat format) {
  return format == FileFormat::Delimited || format == FileFormat::Json || format == FileFormat::Xlsx;
}

// `options` become those for the file's reader, and `found` gets what is known so far, with any warnings.
FileFormat settle_format(InputFile& file, ImportOptions& options, ImportReport& found,
                         const Progress& progress);

}  // namespace clscope
