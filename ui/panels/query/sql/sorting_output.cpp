#include "ui/panels/query/sql/sorting_output.h"

#include <algorithm>

#include "engine/query/parse/syntax.h"
#include "engine/query/scalar/text.h"

namespace clscope {
namespace {

bool same_expression(const syntax::Expression& a, const syntax::Expression& b) {
  return a.kind == b.kind && a.distinct == b.distinct && query::same_name(a.text, b.text) &&
         std::ranges::equal(a.operands, b.operands, same_expression);
}

}  // namespace

std::optional<std::size_t> sorting_output(const std::string& sql) {
  const syntax::Select select = syntax::parse(sql);
  if (select.order_by.empty()) return std::nullopt;
  const syntax::Expression& key = select.order_by.front().expression;
  for (std::size_t i = 0; i < select.outputs.size(); ++i) {
    const syntax::Output& output = select.outputs[i];
    const bool by_position = key.kind == syntax::Kind::Number && key.text == std::to_string(i + 1);
    const bool by_alias = key.kind == syntax::Kind::Column && query::same_name(key.text, output.alias);
    if (by_position || by_alias || same_expression(key, output.expression)) return i;
  }
  return std::nullopt;
}

}  // namespace clscope
