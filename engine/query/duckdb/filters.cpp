#include "engine/query/duckdb/filters.h"

#include "engine/query/parse/clauses.h"
#include "engine/query/scalar/text.h"

namespace clscope::query::duckdb {
namespace {

using syntax::Expression;
using syntax::Kind;

// Makes each name a plain one, which then binds only if it is a column of the reference. A subquery could
// name a WITH that the device does not see.
void unqualify(Expression& part, const Reference& reference) {
  if (part.subquery) throw Unsupported("a subquery is no filter", part.offset);
  if (!part.qualifier.empty() && !same_name(part.qualifier, reference.shown_name()))
    part.text = part.qualifier + '.' + part.text;
  part.qualifier.clear();
  for (Expression& operand : part.operands) unqualify(operand, reference);
}

syntax::Select rows_where(const NamedTable& table, Expression condition) {
  return {.outputs = {{}}, .from = {{.name = table.name}}, .where = std::move(condition)};
}

}  // namespace

std::optional<std::vector<std::uint64_t>> needed_rows(const NamedTable& table,
                                                      std::span<const Reference> references,
                                                      const syntax::Tokens& tokens, const Lender& lender) {
  Expression any{.kind = Kind::Or};
  for (const Reference& reference : references) {
    const std::size_t token = tokens.index_at(reference.offset);
    if (!reference.may_be_filtered || tokens[token].begin != reference.offset ||
        tokens[token].text != reference.name)
      return std::nullopt;
    Expression& all = any.operands.emplace_back(Expression{.kind = Kind::And});
    for (const std::string& written : conditions_after(tokens, token)) {
      try {
        Expression condition = syntax::parse_expression(written);
        unqualify(condition, reference);
        lender.check(rows_where(table, condition));
        all.operands.push_back(std::move(condition));
      } catch (const SqlError&) {
        // DuckDB applies the whole WHERE in any case.
      }
    }
    if (all.operands.empty()) return std::nullopt;
  }
  try {
    return lender.matching_rows(rows_where(table, std::move(any)));
  } catch (const SqlError&) {
    return std::nullopt;
  }
}

}  // namespace clscope::query::duckdb
