// Writes an answer as Parquet or Arrow, through clscope-arrow.
#pragma once

#include "engine/export/arrow_output.h"
#include "engine/query/query_engine.h"

namespace clscope {

// Throws Error if that program is not installed.
void require_arrow_writer();

void write_arrow(QueryEngine& engine, const Answer& answer, arrow_output::Container container,
                 const std::vector<std::string>& names, const std::function<void(std::string_view)>& write,
                 const Progress& progress);

}  // namespace clscope
