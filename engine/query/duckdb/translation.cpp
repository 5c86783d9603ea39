#include "engine/query/duckdb/translation.h"

#include <algorithm>

#include "engine/query/duckdb/process.h"
#include "engine/query/scalar/text.h"
#include "engine/table/accents.h"

namespace clscope::query::duckdb {
namespace {

using syntax::Token;
using syntax::Tokens;

bool is_name(const Token& token) {
  return token.kind == Token::Kind::Word || token.kind == Token::Kind::QuotedName;
}

const SharedColumn* column_named(std::span<const SharedColumn> columns, const std::string& name) {
  auto found = std::ranges::find(columns, name, &SharedColumn::name);
  if (found == columns.end())
    found = std::ranges::find_if(columns,
                                 [&](const SharedColumn& column) { return same_name(column.name, name); });
  return found == columns.end() ? nullptr : &*found;
}

// The token that ends an argument which starts at `first`.
std::size_t end_of_argument(const Tokens& tokens, std::size_t first) {
  for (int open = 0; first + 1 < tokens.size(); ++first) {
    const Token& token = tokens[first];
    if (open == 0 && (token.is(',') || token.is(')') || token.is("order") || token.is("asc") ||
                      token.is("desc") || token.is("nulls") || token.is("ignore") || token.is("respect")))
      break;
    open +=
        static_cast<int>(token.is('(') || token.is('[')) - static_cast<int>(token.is(')') || token.is(']'));
  }
  return first;
}

}  // namespace

std::string dotted_name(const Tokens& tokens, std::size_t first, std::size_t& end) {
  std::string name = tokens[first].text;
  for (end = first + 1; tokens[end].is('.') && is_name(tokens[end + 1]) && !tokens[end + 2].is('('); end += 2)
    name += '.' + tokens[end + 1].text;
  return name;
}

void Translation::wrap_quantile(const Tokens& tokens, std::size_t name) {
  std::size_t first = name + 2;
  if (tokens[name].is("percentile_cont")) {
    first = end_of_argument(tokens, first) + 6;  // ) WITHIN GROUP ( ORDER BY
    if (!tokens[first - 1].is("by")) return;
  } else if (!tokens[name].is("median") && !tokens[name].is("quantile_cont")) {
    return;
  }
  if (tokens[first].is("distinct")) ++first;
  const std::size_t end = end_of_argument(tokens, first);
  if (end == first) return;
  edits_.push_back({tokens[first].begin, tokens[first].begin, " clscope_real("});
  edits_.push_back({tokens[end].begin, tokens[end].begin, ") "});
}

Translation::Translation(std::string_view sql, const Tokens* tokens, std::span<const SharedColumn> columns,
                         std::span<const std::string> tables) {
  const bool composes = std::ranges::any_of(columns, &SharedColumn::composed);
  const bool has_decimals = std::ranges::any_of(
      columns, [](const SharedColumn& column) { return column.type.starts_with("DECIMAL"); });
  for (std::size_t i = 0, end = 0; tokens != nullptr && i < tokens->size(); i = end) {
    const Token& token = (*tokens)[i];
    end = i + 1;
    if (token.kind == Token::Kind::String && composes) {
      if (auto composed = composed_accents(sql.substr(token.begin, token.end - token.begin)))
        edits_.push_back({token.begin, token.end, std::move(*composed)});
    }
    if (!is_name(token)) continue;
    if ((*tokens)[end].is('(')) {
      if (has_decimals) wrap_quantile(*tokens, i);
      continue;
    }
    if ((*tokens)[end].is('.') && has_name(tables, token.text)) continue;
    const std::string name = dotted_name(*tokens, i, end);
    const SharedColumn* column = column_named(columns, name);
    if (column == nullptr) {
      end = i + 1;
    } else if (end > i + 1 || column->own_name != column->name || composed_accents(name)) {
      edits_.push_back({token.begin, (*tokens)[end - 1].end, quoted_name(column->own_name)});
    }
  }
  std::ranges::stable_sort(edits_, {}, [](const Edit& edit) { return std::pair(edit.begin, edit.end); });
  std::size_t copied = 0;
  for (const Edit& edit : edits_) {
    sql_.append(sql.substr(copied, edit.begin - copied)).append(edit.text);
    copied = edit.end;
  }
  sql_ += sql.substr(copied);
}

std::size_t Translation::original_offset(std::size_t offset) const {
  for (const Edit& edit : edits_) {
    if (offset <= edit.begin) break;
    if (offset < edit.begin + edit.text.size()) return edit.begin;
    offset = offset - edit.text.size() + (edit.end - edit.begin);
  }
  return offset;
}

}  // namespace clscope::query::duckdb
