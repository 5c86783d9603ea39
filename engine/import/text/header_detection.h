// Tells a delimited file's header from the titles above it and the data below.
#pragma once

#include "engine/import/text/sample_rows.h"

namespace clscope {

struct HeaderGuess {
  std::size_t row = 0;     // of the sample
  bool is_header = false;  // if not, it is the first row of data
  bool is_sure = false;    // columns of values or of recurring words show where the data starts
};

// The sample has at least one row.
HeaderGuess guess_header(const SampleRows& sample);

}  // namespace clscope
