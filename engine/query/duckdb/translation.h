// The few edits that make DuckDB read a statement as the device does.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/query/parse/tokens.h"

namespace clscope::query::duckdb {

struct SharedColumn {
  std::string name;
  std::string own_name;  // DuckDB's, which cannot differ from another's in case alone
  std::string type;
  bool composed = false;
};

// What a translated statement needs to be defined first.
constexpr std::string_view kMacros = "CREATE MACRO clscope_real(x DOUBLE) AS x, (x) AS x;";

// - A nested field, args.bytes, becomes one quoted name, and a column gets its own_name.
// - Accents are composed, if the tables' were.
// - The median of decimals is not cut to their scale.
class Translation {
 public:
  // Without `tokens`, the text stays as it is.
  Translation(std::string_view sql, const syntax::Tokens* tokens, std::span<const SharedColumn> columns,
              std::span<const std::string> tables);

  const std::string& sql() const { return sql_; }
  std::size_t original_offset(std::size_t offset) const;

 private:
  struct Edit {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::string text;
  };

  void wrap_quantile(const syntax::Tokens& tokens, std::size_t name);

  std::vector<Edit> edits_;
  std::string sql_;
};

// The name that starts at a token, with all its dots; `end` becomes the token after it.
std::string dotted_name(const syntax::Tokens& tokens, std::size_t first, std::size_t& end);

}  // namespace clscope::query::duckdb
