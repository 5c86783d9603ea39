#include "engine/query/duckdb/faults.h"

#include <fmt/format.h>

#include "engine/query/bind/names.h"
#include "engine/query/bind/nearest_name.h"

namespace clscope::query::duckdb {
namespace {

bool says(const Error& error, std::string_view words) {
  return std::string_view(error.what()).find(words) != std::string_view::npos;
}

std::string missing_name(const Refusal& refusal, const syntax::Tokens* tokens, std::size_t offset) {
  if (refusal.subtype == "COLUMN_NOT_FOUND") return refusal.name;
  const bool lacks_table = says(refusal, "Referenced table");
  if (tokens == nullptr || !(lacks_table || says(refusal, "does not have a column named"))) return "";
  std::size_t end = 0;
  return dotted_name(*tokens, tokens->index_at(offset) + (lacks_table ? 0 : 2), end);
}

}  // namespace

std::string Obstacle::reason() const {
  if (says(error, "syntax error")) return "the query has syntax that only DuckDB reads";
  std::string text = error.what();
  text.resize(std::min(text.find_first_of(";\n"), text.size()));
  if (text.ends_with(" not supported")) return text + " on the device";
  return error.offset() == SqlError::kNowhere || says(error, "device") ? text : "on the device, " + text;
}

void refuse_without_duckdb(const Obstacle& obstacle) {
  const SqlError& error = obstacle.error;
  if (obstacle.may_be_a_mistake() && !says(error, "syntax error at")) throw SqlError(error);
  const std::optional<std::string> chosen = environment_variable("CLSCOPE_DUCKDB");
  const std::string text = fmt::format(
      "{}\n{}, but {}. Get it with \"pip install duckdb-cli\", and put duckdb on PATH or name it in "
      "CLSCOPE_DUCKDB.",
      error.what(),
      obstacle.may_be_a_mistake() ? "DuckDB knows more syntax" : "DuckDB answers what the device cannot",
      chosen ? fmt::format("{} is no program", *chosen) : "was not found");
  if (obstacle.may_be_a_mistake()) throw SqlError(text, error.offset());
  throw Unsupported(text, error.offset());
}

void refuse_statement(const Obstacle& obstacle, const syntax::Tokens* tokens) {
  for (std::size_t i = 0; tokens != nullptr && i + 1 < tokens->size(); ++i) {
    const syntax::Token& token = (*tokens)[i];
    if (i > 0 && (*tokens)[i - 1].is(';') && !token.is(';'))
      throw SqlError("more than one statement is not supported", token.begin);
    if (token.is("pivot"))
      throw SqlError("PIVOT needs its values listed, as in ON kind IN ('a', 'b')", token.begin);
  }
  if (obstacle.may_be_a_mistake() && !says(obstacle.error, "syntax error")) throw SqlError(obstacle.error);
  throw SqlError("this statement is not supported; a query is one SELECT, which only reads", 0);
}

// Of two parsers that give up, the one that got further knows better.
void refuse_syntax(const Obstacle& obstacle, const syntax::Tokens* tokens, const Refusal& refusal) {
  const std::size_t offset = refusal.position.value_or(0);
  const bool is_syntax = says(refusal, "syntax error");
  if (tokens == nullptr) {
    if (obstacle.may_be_a_mistake() && offset <= obstacle.error.offset() + 1) throw SqlError(obstacle.error);
    throw SqlError(refusal.what(), offset);
  }
  const std::size_t index = tokens->index_at(offset);
  if (obstacle.may_be_a_mistake() && is_syntax && index <= tokens->index_at(obstacle.error.offset()) + 1)
    throw SqlError(obstacle.error);
  if (!is_syntax) throw SqlError(refusal.what(), offset);
  const syntax::Token& token = (*tokens)[index];
  const bool may_be_a_name = token.kind == syntax::Token::Kind::Word && !obstacle.may_be_a_mistake();
  throw SqlError(
      token.kind == syntax::Token::Kind::End
          ? "syntax error: the query ends too early"
          : fmt::format(
                "syntax error {} {:.60}{}", index + 2 == tokens->size() ? "at or after" : "at",
                tokens->sql().substr(token.begin, token.end - token.begin),
                may_be_a_name ? "; a column named as one of DuckDB's keywords needs double quotes" : ""),
      offset);
}

std::size_t guessed_offset(const Refusal& refusal, const syntax::Tokens* tokens) {
  for (std::size_t i = 0; tokens != nullptr && i + 1 < tokens->size(); ++i) {
    const syntax::Token& token = (*tokens)[i];
    const bool starts_name = (*tokens)[i + 1].is('.');
    if ((!refusal.name.empty() && token.text == refusal.name) ||
        (starts_name && says(refusal, fmt::format("Referenced table \"{}\"", token.text))) ||
        (starts_name && says(refusal, fmt::format("column named \"{}\"", (*tokens)[i + 2].text))))
      return token.begin;
  }
  return 0;
}

void refuse_meaning(const Obstacle& obstacle, const syntax::Tokens* tokens, const Refusal& refusal,
                    std::size_t offset, std::span<const Handover> tables) {
  const std::string column = missing_name(refusal, tokens, offset);
  if (obstacle.was_parsed && obstacle.may_be_a_mistake() &&
      (column.empty() || offset == obstacle.error.offset()))
    throw SqlError(obstacle.error);
  if (!column.empty()) {
    std::vector<TablePtr> loaded;
    std::vector<std::string> names = refusal.candidates;
    for (const Handover& table : tables) {
      if (table.table()) loaded.push_back(table.table());
      std::ranges::copy(table.all_names(), std::back_inserter(names));
    }
    // A column that exists may be out of sight where it is named.
    if (std::ranges::count(names, column) > 0)
      throw SqlError(fmt::format("there is no column {} here", sql_name(column)), offset);
    throw SqlError(missing_column(column, loaded, std::move(names)), offset);
  }
  if (refusal.subtype == "MISSING_ENTRY" && says(refusal, "Function with name")) {
    throw SqlError(
        fmt::format("there is no function {}{}", refusal.name, suggestion(refusal.name, refusal.candidates)),
        offset);
  }
  if (says(refusal, " extension"))
    throw SqlError("this needs an extension of DuckDB, and a query may load none", offset);
  throw SqlError(refusal.what(), offset);
}

}  // namespace clscope::query::duckdb
