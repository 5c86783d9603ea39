// Turns the expressions of PostgreSQL's tree into those of syntax.h.
#pragma once

#include "engine/query/parse/grammar.h"
#include "engine/query/parse/syntax.h"

namespace clscope::syntax {

class ExpressionReader {
 public:
  explicit ExpressionReader(const Tokens& tokens) : tokens_(tokens) {}

  // Throws SqlError for whatever an Expression cannot hold.
  Expression read(Node node);

 private:
  Expression read_body(std::string_view type, Node body, std::size_t offset);
  std::vector<Expression> read_all(Node list);
  Expression column(Node body, std::size_t offset) const;
  Expression constant(Node body, std::size_t offset) const;
  Expression operation(Node body, std::size_t offset);
  Expression arithmetic_or_comparison(Node body, std::size_t offset);
  Expression like(Node body, std::size_t offset);
  Expression truth_test(Node body, std::size_t offset);
  Expression choice(Node body, std::size_t offset);
  Expression cast(Node body);
  Expression call(Node body, std::size_t offset);
  Expression subquery(Node body, std::size_t offset);
  void order_within_group(Node body, Expression& call);
  void filter(Node condition, Expression& call);
  Expression repeat(const Expression& expression);

  const Tokens& tokens_;
  int depth_ = 0;
  std::size_t last_offset_ = 0;
  std::size_t repeated_nodes_ = 0;
};

// A statement that starts at the token `first`. It and its expressions hold each other, through subqueries.
Select read_select(Node statement, const Tokens& tokens, std::size_t first, ExpressionReader& expressions);

template <class... Operands>
Expression make_expression(Kind kind, std::string_view text, std::size_t offset, Operands... operands) {
  Expression expression{.kind = kind, .text = std::string(text), .offset = offset};
  expression.operands.reserve(sizeof...(operands));
  (expression.operands.push_back(std::move(operands)), ...);
  return expression;
}

}  // namespace clscope::syntax
