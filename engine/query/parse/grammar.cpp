#include "engine/query/parse/grammar.h"

#include <fmt/format.h>
#include <pg_query.h>

#include <nlohmann/json.hpp>

#include "engine/query/parse/limits.h"
#include "engine/query/parse/parser_thread.h"

namespace clscope::syntax {
namespace {

constexpr int kMostQuotedFiles = 64;

class Parsed {
 public:
  Parsed(const std::string& sql, std::size_t tokens) {
    run_on_parser_thread(tokens, [&] { result_ = pg_query_parse(sql.c_str()); });
  }
  ~Parsed() { pg_query_free_parse_result(result_); }
  Parsed(const Parsed&) = delete;
  Parsed& operator=(const Parsed&) = delete;

  const PgQueryParseResult* operator->() const { return &result_; }

 private:
  PgQueryParseResult result_{};
};

[[noreturn]] void report(std::string_view message, std::size_t offset, const Tokens& tokens) {
  if (message.starts_with("memory exhausted")) throw nested_too_deeply(offset);
  if (!message.starts_with("syntax error")) throw SqlError(std::string(message), offset);
  const std::size_t index = tokens.index_at(offset);
  const Token& token = tokens[index];
  if (index >= 2 && tokens[index - 2].is("select") && tokens[index - 1].is("top") &&
      token.kind == Token::Kind::Number) {
    throw SqlError(fmt::format("TOP is not supported; end the query with LIMIT {}", token.text),
                   tokens[index - 1].begin);
  }
  if (token.kind == Token::Kind::End) {
    throw SqlError("syntax error: the query ends too early", index == 0 ? 0 : tokens[index - 1].end);
  }
  constexpr std::size_t kLongestShown = 60;
  const std::string_view word = tokens.sql().substr(token.begin, token.end - token.begin);
  std::string text = word.size() > kLongestShown ? "syntax error" : fmt::format("syntax error at {}", word);
  const bool wants_a_name = index > 0 && (tokens[index - 1].is(',') || tokens[index - 1].is('(') ||
                                          tokens[index - 1].is("select") || tokens[index - 1].is("where") ||
                                          tokens[index - 1].is("by") || tokens[index - 1].is("and"));
  if (token.kind == Token::Kind::Word && wants_a_name) {
    text += "; if it names a column, put it in double quotes";
  }
  throw SqlError(text, offset);
}

}  // namespace

Node Node::operator[](std::string_view key) const {
  if (json_ == nullptr) return {};
  const auto child = json_->find(key);
  return child == json_->end() ? Node() : Node(*child, prefix_);
}

std::string_view Node::text() const {
  return json_ != nullptr && json_->is_string() ? json_->get_ref<const std::string&>() : std::string_view();
}

std::vector<Node> Node::items() const {
  std::vector<Node> items;
  if (json_ == nullptr || !json_->is_array()) return items;
  for (const Json& item : *json_) items.emplace_back(item, prefix_);
  return items;
}

std::vector<Node::Field> Node::fields() const {
  std::vector<Field> fields;
  if (json_ == nullptr || !json_->is_object()) return fields;
  for (const auto& [key, value] : json_->get_ref<const Json::object_t&>())
    fields.emplace_back(key, Node(value, prefix_));
  return fields;
}

Node::Field Node::typed() const {
  const std::vector<Field> all = fields();
  return all.empty() ? Field() : all.front();
}

std::optional<std::size_t> Node::location() const {
  const Json* place = (*this)["location"].json_;
  if (place == nullptr || !place->is_number_unsigned()) return {};
  return place->get<std::size_t>() - std::min(place->get<std::size_t>(), prefix_);
}

ParseTree::ParseTree(std::string_view prefix, const Tokens& tokens) : document_(std::make_unique<Json>()) {
  std::string text = std::string(prefix) + tokens.for_grammar();
  std::optional<Parsed> attempt;
  // Only the grammar knows that a quoted text stands where a table's name must, as in FROM 'trips.csv'.
  for (int files = 0; const PgQueryError* error = attempt.emplace(text, tokens.size())->error; ++files) {
    const auto place = static_cast<std::size_t>(std::max(error->cursorpos, 1) - 1);
    const std::size_t offset = place - std::min(place, prefix.size());
    if (files == kMostQuotedFiles || text[place] != '\'' || !tokens.may_name_a_file(tokens.index_at(offset)))
      report(error->message, offset, tokens);
    text.replace(place, kAnyName.size(), kAnyName);
  }
  try {
    *document_ = parse_json((*attempt)->parse_tree);
  } catch (const Error& error) {
    throw SqlError(fmt::format("cannot read the parsed query: {}", error.what()), 0);
  }
  const std::vector<Node> statements = Node(*document_, prefix.size())["stmts"].items();
  if (statements.empty()) throw SqlError("the query is empty", 0);
  if (statements.size() > 1) {
    std::size_t index = 1;
    while (index < tokens.size() && !tokens[index - 1].is(';')) ++index;
    throw SqlError("more than one statement is not supported", tokens[index].begin);
  }
  statement_ = statements.front()["stmt"];
}

ParseTree::~ParseTree() = default;

void refuse(std::string_view what, std::size_t offset) {
  throw Unsupported(fmt::format("{} is not supported", what), offset);
}

}  // namespace clscope::syntax
