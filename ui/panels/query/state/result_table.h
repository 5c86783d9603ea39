// Charts a result that has no table behind it, as DuckDB's has not, by making a table of its own rows.
#pragma once

#include "ui/panels/query/state/findings.h"

namespace clscope {

// Which columns are measures is a guess from their types and places.
ResultShape shape_of_result(const Answer& answer);

// Some columns of an answer, which the engine has as a table for as long as this lives.
class ResultTable {
 public:
  ResultTable(QueryEngine& engine, const Answer& answer, const std::vector<std::string>& columns,
              const Progress& progress);
  ~ResultTable();
  ResultTable(const ResultTable&) = delete;
  ResultTable& operator=(const ResultTable&) = delete;

  static Query query();

 private:
  QueryEngine& engine_;
};

}  // namespace clscope
