// Lowers what the device cannot compute, such as functions of texts and of the calendar, to look-up tables.
#pragma once

#include "engine/query/plan/lowering.h"

namespace clscope::query {

// Whether it is a comparison, IN or LIKE between a text and constants; if so, the text.
Expr tested_text(const Expression& predicate);

Operand lower_tabulated(Lowering& lowering, const Expression& function);
Operand lower_text_test(Lowering& lowering, const Expression& predicate);

// Recodes the texts into one dictionary, so that their codes compare as they do.
void share_dictionary(Lowering& lowering, std::vector<Operand>& texts);

}  // namespace clscope::query
