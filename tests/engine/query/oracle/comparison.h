// Compares answers with those of other engines, and bounds with answers.
#pragma once

#include <string>
#include <vector>

#include "engine/query/query_engine.h"

namespace clscope::test {

// Cells spelled as to_text() spells them.
using TextRows = std::vector<std::vector<std::string>>;

std::vector<std::string> split(std::string_view text, std::string_view separator);
std::string row_text(const Row& row);
std::vector<Row> rows_of(QueryEngine& engine, const std::string& sql);
// By each column in turn, NULLs last.
void sort_rows(std::vector<Row>& rows);

// Each of these gives an empty text where all is well, and otherwise says what is not.

// Exact numbers must be equal, and floats agree to nine digits.
std::string difference(const std::vector<Row>& actual, const TextRows& expected);

// Each exact row has a candidate group with its keys, whose bounds enclose its aggregates.
std::string breach(const Bounds& bounds, const std::vector<Row>& exact);

// `finer` has no group and no value that `coarser` had ruled out.
std::string loosening(const Bounds& coarser, const Bounds& finer);

}  // namespace clscope::test
