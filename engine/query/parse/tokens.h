// The words of a query with their places. PostgreSQL's tree folds the case of names, cuts them short and
// folds signs into numbers, so the tree gives the structure and the tokens give the spelling.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clscope::syntax {

struct Token {
  enum class Kind : std::uint8_t { Word, QuotedName, String, Number, Interval, Symbol, End };

  Kind kind = Kind::End;
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string text;  // without quotes or digit separators

  // `word` is in lower case.
  bool is(std::string_view word) const;
  bool is(char symbol) const { return kind == Kind::Symbol && text[0] == symbol; }
};

// What the grammar is given in place of a quoted name.
constexpr std::string_view kAnyName = "\"_\"";

// DuckDB's has no limits, and more kinds of quotes; the text within an E'...' keeps its escapes.
enum class Dialect : bool { Device, Duckdb };

class Tokens {
 public:
  // Throws SqlError for text that is too long, has unbalanced quotes or too many open parentheses.
  explicit Tokens(std::string_view sql, Dialect dialect = Dialect::Device);

  std::size_t size() const { return tokens_.size(); }
  // The End token from size() - 1 on.
  const Token& operator[](std::size_t index) const;
  // The first token that begins at or after `offset`.
  std::size_t index_at(std::size_t offset) const;
  // The place of the first such word from `offset` on, or `offset` if there is none.
  std::size_t find(std::string_view word, std::size_t offset = 0) const;
  std::string_view sql() const { return sql_; }

  // Whether the statement starts with DESCRIBE.
  bool describes() const { return (*this)[0].is("describe") || (*this)[0].is("desc"); }
  // Whether that token is a quoted text at a place where a table could be named.
  bool may_name_a_file(std::size_t index) const;
  // Whether that token is the ALL of GROUP BY ALL or ORDER BY ALL.
  bool is_by_all(std::size_t index) const;

  // The same tokens at the same offsets, in ASCII and in PostgreSQL's dialect.
  std::string for_grammar() const;

 private:
  std::string_view sql_;
  std::vector<Token> tokens_;
};

}  // namespace clscope::syntax
