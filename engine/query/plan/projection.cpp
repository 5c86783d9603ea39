#include "engine/query/plan/projection.h"

namespace clscope::query {

Projection plan_projection(const BoundQuery& query, const Planner& planner,
                           std::span<const Expr> expressions) {
  Lowering lowering(query, planner);
  Projection projection;
  int count = 0;
  const auto output = [&](Slot value) {
    if (value == kNone) return -1;
    lowering.program.effect(op_emit, count, value);
    return count++;
  };
  for (Expr expression : expressions) {
    const Operand& operand = lowering.checked(expression);
    const Code code = code_of(lowering, expression, operand.value);
    projection.outputs.push_back({output(code.low), output(code.high), output(operand.present), code.coding});
  }
  projection.program = lowering.program.finish();
  projection.program.outputs = count;
  return projection;
}

}  // namespace clscope::query
