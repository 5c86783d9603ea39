#include "engine/query/parse/clauses.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/text/ascii.h"

namespace clscope::syntax {
namespace {

// Each token in lower case; empty for one within brackets or a CASE, and for a word that is a name.
std::vector<std::string> outer_words(const Tokens& tokens, std::size_t first = 0) {
  std::vector<std::string> words(tokens.size());
  int depth = 0;
  for (std::size_t i = first; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    const bool is_name = i > 0 && (tokens[i - 1].is('.') || tokens[i - 1].is("as"));
    if (token.kind != Token::Kind::Symbol && (token.kind != Token::Kind::Word || is_name)) continue;
    if (token.is('(') || token.is('[') || token.is('{') || token.is("case")) ++depth;
    if (depth == 0) words[i] = lower_case(token.text);
    if (depth > 0 && (token.is(')') || token.is(']') || token.is('}') || token.is("end"))) --depth;
  }
  return words;
}

// The first of these words from `first` on and before `end`, or `end`.
std::size_t find_word(const std::vector<std::string>& words, std::initializer_list<std::string_view> wanted,
                      std::size_t first, std::size_t end) {
  for (std::size_t i = first; i < end; ++i) {
    const bool needs_by = words[i] == "group" || words[i] == "order";
    if (std::ranges::count(wanted, words[i]) > 0 && (!needs_by || words[i + 1] == "by") &&
        (words[i] != "from" || i == 0 || words[i - 1] != "distinct"))
      return i;
  }
  return end;
}

// Where a FROM, a WHERE or a list of outputs that begins at `first` ends.
std::size_t end_of_clause(const std::vector<std::string>& words, std::size_t first) {
  return find_word(words,
                   {"select", "from", "where", "group", "having", "window", "qualify", "order", "limit",
                    "offset", "fetch", "union", "except", "intersect", ")", ";"},
                   first, words.size() - 1);
}

std::vector<std::string> conditions_of(const Tokens& tokens, const std::vector<std::string>& words,
                                       std::size_t first, std::size_t end) {
  const auto text = [&](std::size_t last) {
    return std::string(tokens.sql().substr(tokens[first].begin, tokens[last].end - tokens[first].begin));
  };
  for (std::size_t i = first; i < end; ++i) {
    if (words[i] == "or") return {fmt::format("({})", text(end - 1))};
  }
  std::vector<std::string> conditions;
  bool in_between = false;
  for (std::size_t i = first; i <= end; ++i) {
    if (i == end || (words[i] == "and" && !in_between)) {
      conditions.push_back(text(i - 1));
      first = i + 1;
    } else if (words[i] == "and" || words[i] == "between") {
      in_between = words[i] == "between";
    }
  }
  return conditions;
}

}  // namespace

std::string Clauses::condition() const { return fmt::format("{}", fmt::join(conditions, " AND ")); }
std::string Clauses::where() const { return conditions.empty() ? "" : gap + "WHERE " + condition(); }

std::string Clauses::text() const {
  std::string text = outputs + from + where();
  for (const std::string& part : {groups, order, tail}) {
    if (!part.empty() && is_letter(part.front())) text += ' ';
    text += part;
  }
  return text;
}

Clauses clauses_of(const Tokens& tokens) {
  const std::vector<std::string> words = outer_words(tokens);
  const auto first_of = [&](std::initializer_list<std::string_view> wanted, std::size_t end) {
    return find_word(words, wanted, 0, end);
  };
  const std::size_t tail = first_of({"limit", "offset", "fetch", ";"}, tokens.size() - 1);
  const std::size_t order = first_of({"order"}, tail);
  const std::size_t groups = first_of({"group", "having"}, order);
  const std::size_t where = first_of({"where"}, groups);
  const std::size_t from = first_of({"from"}, where);

  const auto before = [&](std::size_t token) { return tokens[token - 1].end; };
  const auto text = [&](std::size_t begin, std::size_t end) {
    return std::string(tokens.sql().substr(begin, end - begin));
  };
  const std::size_t from_begin = from < where ? tokens[from].begin : before(where);
  Clauses clauses{.outputs = text(0, from_begin),
                  .from = text(from_begin, before(where)),
                  .groups = text(before(groups), before(order)),
                  .order = text(before(order), before(tail)),
                  .tail = text(before(tail), tokens.sql().size())};
  if (where < groups) {
    clauses.gap = text(before(where), tokens[where].begin);
    clauses.conditions = conditions_of(tokens, words, where + 1, groups);
  } else if (text(0, before(where)).find('\n') != std::string::npos) {
    clauses.gap = '\n';
  }
  return clauses;
}

Clauses order_clause_of(const Tokens& tokens) {
  const std::vector<std::string> words = outer_words(tokens);
  const std::size_t tail = find_word(words, {"limit", "offset", "fetch", ";"}, 1, tokens.size() - 1);
  const std::size_t order_begin = tokens[find_word(words, {"order"}, 1, tail) - 1].end;
  const std::size_t tail_begin = tokens[tail - 1].end;
  const std::string sql(tokens.sql());
  return {.outputs = sql.substr(0, order_begin),
          .gap = sql.find('\n') < order_begin ? "\n" : " ",
          .order = sql.substr(order_begin, tail_begin - order_begin),
          .tail = sql.substr(tail_begin)};
}

std::vector<std::string> conditions_after(const Tokens& tokens, std::size_t token) {
  const std::vector<std::string> words = outer_words(tokens, token);
  const std::size_t where = end_of_clause(words, token);
  if (words[where] != "where") return {};
  return conditions_of(tokens, words, where + 1, end_of_clause(words, where + 1));
}

bool is_in_from(const Tokens& tokens, std::size_t token) {
  std::size_t first = token;
  for (int open = 0; first > 0; --first) {
    open += static_cast<int>(tokens[first - 1].is('(')) - static_cast<int>(tokens[first - 1].is(')'));
    if (open > 0) break;
  }
  const Token& start = tokens[first];
  if (first == 0 && token == 1) return start.kind == Token::Kind::Word;
  // Other brackets are those of extract(year FROM '2024-02-29') and the like.
  if (first > 0 && !start.is("select") && !start.is("from") && !start.is("with")) return false;
  const std::vector<std::string> words = outer_words(tokens, first);
  for (std::size_t from = first; (from = find_word(words, {"from"}, from, token)) < token; ++from) {
    if (end_of_clause(words, from + 1) > token) return true;
  }
  return false;
}

std::vector<std::string> outputs_of(const Tokens& tokens) {
  const std::vector<std::string> words = outer_words(tokens);
  std::size_t first = find_word(words, {"select"}, 0, tokens.size() - 1) + 1;
  if (first == tokens.size()) return {};
  if (words[first] == "distinct" || words[first] == "all") ++first;
  if (words[first] == "on") return {};
  std::vector<std::string> outputs;
  for (const std::size_t end = end_of_clause(words, first); first < end;) {
    const std::size_t comma = find_word(words, {","}, first, end);
    outputs.emplace_back(
        tokens.sql().substr(tokens[first].begin, tokens[comma - 1].end - tokens[first].begin));
    first = comma + 1;
  }
  return outputs;
}

}  // namespace clscope::syntax
