// A sheet of an Excel workbook (.xlsx), as delimited text: a sheet has titles, units and totals as a CSV file
// has. libarchive opens the workbook, and pugixml reads its parts.
#pragma once

#include "engine/import/import.h"
#include "engine/import/input/input_file.h"

namespace clscope {

// Puts the text of the sheet that `options` name, or of the first one with a table, in the file's place, and
// sets the options that read it. A line of the text is a row of the sheet.
void open_workbook(InputFile& file, ImportOptions& options, ImportReport& found, const Progress& progress);

}  // namespace clscope
