#include "ui/panels/query/sql/clauses.h"

#include <algorithm>
#include <cctype>
#include <span>

#include "engine/text/ascii.h"

namespace clscope {
namespace {

struct Token {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string keyword;  // in lower case; empty within brackets, quotes or a CASE
};

bool is_word(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  return std::isalnum(byte) != 0 || letter == '_' || byte >= 0x80;
}

std::size_t past(std::string_view sql, std::size_t from, std::string_view closer) {
  const std::size_t found = sql.find(closer, from);
  return found == std::string_view::npos ? sql.size() : found + closer.size();
}

std::size_t next_token(std::string_view sql, std::size_t at) {
  while (at < sql.size()) {
    if (std::isspace(static_cast<unsigned char>(sql[at])) != 0) {
      ++at;
    } else if (sql.substr(at, 2) == "--") {
      at = past(sql, at, "\n");
    } else if (sql.substr(at, 2) == "/*") {
      at = past(sql, at + 2, "*/");
    } else {
      break;
    }
  }
  return at;
}

std::size_t token_end(std::string_view sql, std::size_t at) {
  if (sql[at] == '\'' || sql[at] == '"') return past(sql, at + 1, sql.substr(at, 1));
  if (sql.substr(at, 2) == "$$") return past(sql, at + 2, "$$");
  if (!is_word(sql[at])) return at + 1;
  while (at < sql.size() && is_word(sql[at])) ++at;
  return at;
}

std::vector<Token> tokens_of(std::string_view sql) {
  std::vector<Token> tokens;
  int depth = 0;
  bool is_name = false;  // as any word is after a dot or AS
  for (std::size_t at = next_token(sql, 0); at < sql.size(); at = next_token(sql, tokens.back().end)) {
    const std::size_t end = token_end(sql, at);
    const std::string word =
        lower_case(is_name && is_word(sql[at]) ? "" : sql.substr(at, std::min<std::size_t>(end - at, 10)));
    const bool after_number = at > 0 && std::isdigit(static_cast<unsigned char>(sql[at - 1])) != 0 &&
                              (end == sql.size() || !is_word(sql[end]));
    is_name = (word == "." && !after_number) || word == "as";
    if (word == "(" || word == "case") ++depth;
    tokens.push_back({at, end, depth == 0 ? word : ""});
    if (depth > 0 && (word == ")" || word == "end")) --depth;
  }
  return tokens;
}

bool starts_tail(std::span<const Token> rest) {
  const std::string& word = rest.front().keyword;
  if (word == "group" || word == "order") return rest.size() > 1 && rest[1].keyword == "by";
  return word == "having" || word == "limit" || word == "offset" || word == "fetch" || word == ";";
}

std::vector<std::string> conditions_of(std::string_view sql, std::span<const Token> tokens) {
  const auto text = [&](std::size_t first, std::size_t end) {
    return std::string(sql.substr(tokens[first].begin, tokens[end - 1].end - tokens[first].begin));
  };
  if (std::ranges::count(tokens, "or", &Token::keyword) > 0) return {'(' + text(0, tokens.size()) + ')'};
  std::vector<std::string> conditions;
  std::size_t first = 0;
  bool in_between = false;
  for (std::size_t i = 0; i <= tokens.size(); ++i) {
    if (i == tokens.size() || (tokens[i].keyword == "and" && !in_between)) {
      if (i > first) conditions.push_back(text(first, i));
      first = i + 1;
    } else if (tokens[i].keyword == "and" || tokens[i].keyword == "between") {
      in_between = tokens[i].keyword == "between";
    }
  }
  return conditions;
}

}  // namespace

std::string SqlClauses::where() const {
  std::string joined;
  for (const std::string& condition : conditions) joined += (joined.empty() ? "" : " AND ") + condition;
  return joined;
}

std::string SqlClauses::text() const {
  const bool touches = !tail.empty() && is_word(tail.front());
  return head + (conditions.empty() ? "" : gap + "WHERE " + where()) + (touches ? " " : "") + tail;
}

std::string SqlClauses::counting_text() const {
  return from == 0 ? text() : SqlClauses{"SELECT count(*) " + head.substr(from), " ", conditions}.text();
}

SqlClauses split_clauses(std::string_view sql) {
  const std::vector<Token> all = tokens_of(sql);
  const std::span<const Token> tokens(all);
  std::size_t end = 0;
  while (end < tokens.size() && !starts_tail(tokens.subspan(end))) ++end;
  std::size_t where = 0;
  while (where < end && tokens[where].keyword != "where") ++where;
  if (where == 0) return {.head = std::string(sql)};

  SqlClauses clauses;
  const std::size_t head_end = tokens[where - 1].end;
  clauses.head = sql.substr(0, head_end);
  for (std::size_t i = 1; i < where && clauses.from == 0; ++i) {
    if (tokens[i].keyword == "from" && tokens[i - 1].keyword != "distinct") clauses.from = tokens[i].begin;
  }
  clauses.tail = sql.substr(tokens[end - 1].end);
  clauses.grouped = (end < tokens.size() && tokens[end].keyword == "group") ||
                    (tokens.size() > 1 && tokens[1].keyword == "distinct");
  if (where < end) {
    clauses.gap = sql.substr(head_end, tokens[where].begin - head_end);
    clauses.conditions = conditions_of(sql, tokens.subspan(where + 1, end - where - 1));
  } else if (clauses.head.find('\n') != std::string::npos) {
    clauses.gap = "\n";
  }
  return clauses;
}

}  // namespace clscope
