#include "engine/query/parse/clauses.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/text/ascii.h"

namespace clscope::syntax {
namespace {

// Each token in lower case; empty for one within brackets or a CASE, and for a word that is a name.
std::vector<std::string> outer_words(const Tokens& tokens) {
  std::vector<std::string> words(tokens.size());
  int depth = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    const bool is_name = i > 0 && (tokens[i - 1].is('.') || tokens[i - 1].is("as"));
    if (token.kind != Token::Kind::Symbol && (token.kind != Token::Kind::Word || is_name)) continue;
    if (token.is('(') || token.is("case")) ++depth;
    if (depth == 0) words[i] = lower_case(token.text);
    if (depth > 0 && (token.is(')') || token.is("end"))) --depth;
  }
  return words;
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
  // The first of these words before `end`, or `end`.
  const auto first_of = [&](std::initializer_list<std::string_view> wanted, std::size_t end) {
    for (std::size_t i = 1; i < end; ++i) {
      const bool needs_by = words[i] == "group" || words[i] == "order";
      if (std::ranges::count(wanted, words[i]) > 0 && (!needs_by || words[i + 1] == "by") &&
          (words[i] != "from" || words[i - 1] != "distinct"))
        return i;
    }
    return end;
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

}  // namespace clscope::syntax
