// Finds the separator and the quoting of delimited text from its first lines.
#pragma once

#include "engine/import/text/sample_rows.h"

namespace clscope {

// The sample's rows in the dialect that fits best, among those that the options leave open.
SampleRows detect_dialect(const std::string& sample, std::uint64_t first_line, const ImportOptions& options);

}  // namespace clscope
