// An expression's value in a row program.
#pragma once

#include "engine/query/plan/floats.h"

namespace clscope::query {

struct Operand {
  Number value;
  Slot present = kNone;  // 0 for NULL; kNone if it never is
  Slot failure = kNone;  // see ProgramBuilder::failure_if
  DictionaryPtr dictionary;
};

}  // namespace clscope::query
