// Joins a column's pieces into one source for the encoder.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/import/store/piece.h"
#include "engine/import/store/text_pool.h"
#include "engine/table/encode.h"

namespace clscope {

// Pieces are widened to `meaning` as they are read (integer to decimal to float, date to timestamp), and
// freed as the encoder releases them. `pool` holds the texts of a text column.
ColumnSource stored_column(std::string name, Meaning meaning, std::vector<Piece> pieces,
                           std::shared_ptr<TextPool> pool, const Progress& progress);

}  // namespace clscope
