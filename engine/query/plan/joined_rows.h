// The instructions that find a row's partner in each joined table.
#pragma once

#include <map>

#include "engine/query/bind/bound_query.h"
#include "engine/query/plan/operand.h"

namespace clscope::query {

class Lowering;

struct JoinedRow {
  Slot row = kNone;
  Slot matched = kNone;  // 1 for a row that has a partner
};

class JoinedRows {
 public:
  explicit JoinedRows(Lowering& lowering) : lowering_(lowering) {}

  // Lowers that table's join the first time.
  JoinedRow of(int table);

 private:
  Lowering& lowering_;
  std::map<int, JoinedRow> known_;
};

}  // namespace clscope::query
