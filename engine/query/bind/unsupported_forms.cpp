#include "engine/query/bind/unsupported_forms.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/query/bind/functions.h"
#include "engine/query/query.h"
#include "engine/query/scalar/text.h"
#include "engine/query/sql_error.h"

namespace clscope::query {
namespace {

using syntax::Kind;
using syntax::Select;

std::size_t equalities_in(const syntax::Expression& condition) {
  if (condition.kind != Kind::And)
    return condition.kind == Kind::In || (condition.kind == Kind::Binary && condition.text == "=") ? 1 : 0;
  std::size_t count = 0;
  for (const syntax::Expression& part : condition.operands) count += equalities_in(part);
  return count;
}

void require_equalities(const Select& select) {
  std::size_t equalities = select.where ? equalities_in(*select.where) : 0;
  for (const syntax::TableReference& table : select.from)
    equalities += table.on ? equalities_in(*table.on) : 0;
  if (equalities + 1 >= select.from.size()) return;
  throw Unsupported("this join is not supported: each joined table needs an equality with its unique key",
                    select.from.back().offset);
}

bool has_table(const Select& select, const std::string& name) {
  return std::ranges::any_of(select.from,
                             [&](const auto& table) { return same_name(table.shown_name(), name); });
}

}  // namespace

void refuse_unsupported_forms(const Select& statement) {
  const std::vector<const Select*> selects = selects_in(statement);
  for (const Select* select : selects) {
    for_each_part(*select, [&](const syntax::Expression& part) {
      if (part.kind == Kind::Call) require_function(part.text, part.offset);
      if (select == &statement || part.qualifier.empty() || has_table(*select, part.qualifier)) return;
      if (std::ranges::any_of(selects,
                              [&](const Select* outer) { return has_table(*outer, part.qualifier); }))
        throw Unsupported("a subquery that depends on the outer row is not supported", part.offset);
    });
    require_equalities(*select);
  }
}

void refuse_outer_columns(
    const Select& statement,
    const std::function<bool(const syntax::TableReference&, const std::string&)>& has_column) {
  for (const Select* select : selects_in(statement)) {
    if (select == &statement) continue;
    for_each_part(*select, [&](const syntax::Expression& part) {
      if (part.kind != Kind::Column || !part.qualifier.empty() ||
          std::ranges::any_of(select->outputs,
                              [&](const auto& own) { return same_name(own.alias, part.text); }) ||
          std::ranges::any_of(select->from, [&](const auto& table) { return has_column(table, part.text); }))
        return;
      throw Unsupported(
          fmt::format("{} is no column of this subquery's tables, and a subquery that depends on "
                      "the outer row is not supported",
                      sql_name(part.text)),
          part.offset);
    });
  }
}

}  // namespace clscope::query
