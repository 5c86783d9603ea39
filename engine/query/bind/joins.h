// Chooses the table to scan, and turns equalities with unique keys into joins.
#pragma once

#include "engine/query/bind/bound_query.h"

namespace clscope::query {

// How the FROM brings in one table.
struct JoinClause {
  bool left = false;
  std::vector<Expr> on;  // of a left join; an inner join's are among the query's conditions
  std::size_t offset = 0;
};

// Sets the query's root and joins, and takes the equalities that they use out of its conditions.
void arrange_joins(BoundQuery& query, std::span<const JoinClause> clauses, const Catalog& catalog);

}  // namespace clscope::query
