// Turns sources of text cells into typed columns. Each type rests on all the rows.
#pragma once

#include <span>

#include "engine/import/cells/cell_source.h"
#include "engine/import/loaded_columns.h"

namespace clscope {

// The sources' rows follow each other; columns are matched by name. The decimal mark and the date order
// that were found go to `detected`.
LoadedColumns typed_columns(std::span<const CellSource> sources, ImportOptions& detected,
                            const Progress& progress);

// Reads a column's values as text, and that text as the options say.
ColumnSource retyped_column(const ColumnSource& column, std::uint64_t rows, const ImportOptions& options,
                            std::vector<ImportWarning>& warnings, const Progress& progress);

}  // namespace clscope
