#include "engine/query/parse/grammar.h"

#include <fmt/format.h>
#include <pg_query.h>
#include <simdjson.h>

#include <bit>
#include <cstring>

#include "engine/query/parse/limits.h"
#include "engine/query/parse/parser_thread.h"

namespace clscope::syntax {

struct NodeAccess {
  static simdjson::dom::element element(const Node& node) {
    return std::bit_cast<simdjson::dom::element>(node.element_);
  }
  static Node wrap(simdjson::dom::element element, std::size_t prefix) {
    Node node;
    node.element_ = std::bit_cast<decltype(node.element_)>(element);
    node.prefix_ = prefix;
    node.present_ = true;
    return node;
  }
};

struct ParseTree::Document {
  simdjson::dom::document json;
};

namespace {

constexpr std::size_t kJsonLevelsPerToken = 8;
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
  simdjson::dom::element child;
  if (!present_ || NodeAccess::element(*this)[key].get(child) != simdjson::SUCCESS) return {};
  return NodeAccess::wrap(child, prefix_);
}

std::string_view Node::text() const {
  std::string_view text;
  return present_ && NodeAccess::element(*this).get(text) == simdjson::SUCCESS ? text : "";
}

std::vector<Node> Node::items() const {
  std::vector<Node> items;
  simdjson::dom::array array;
  if (!present_ || NodeAccess::element(*this).get(array) != simdjson::SUCCESS) return items;
  items.reserve(array.size());
  for (const simdjson::dom::element item : array) items.push_back(NodeAccess::wrap(item, prefix_));
  return items;
}

std::vector<Node::Field> Node::fields() const {
  std::vector<Field> fields;
  simdjson::dom::object object;
  if (!present_ || NodeAccess::element(*this).get(object) != simdjson::SUCCESS) return fields;
  fields.reserve(object.size());
  for (const auto [key, value] : object) fields.emplace_back(key, NodeAccess::wrap(value, prefix_));
  return fields;
}

Node::Field Node::typed() const {
  simdjson::dom::object object;
  if (!present_ || NodeAccess::element(*this).get(object) != simdjson::SUCCESS || object.size() == 0)
    return {};
  return {object.begin().key(), NodeAccess::wrap(object.begin().value(), prefix_)};
}

std::optional<std::size_t> Node::location() const {
  std::uint64_t location = 0;
  if (!present_ || NodeAccess::element(*this)["location"].get(location) != simdjson::SUCCESS) return {};
  return location - std::min<std::uint64_t>(location, prefix_);
}

ParseTree::ParseTree(std::string_view prefix, const Tokens& tokens)
    : document_(std::make_unique<Document>()) {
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
  const Parsed& parsed = *attempt;
  const std::size_t length = std::strlen(parsed->parse_tree);
  simdjson::dom::element root;
  // Setting a parser up costs as much as reading a short query's tree.
  thread_local simdjson::dom::parser parser;
  const std::size_t depth = std::max(parser.max_depth(), (tokens.size() + 8) * kJsonLevelsPerToken);
  simdjson::error_code status = parser.allocate(std::max(parser.capacity(), length), depth);
  if (status == simdjson::SUCCESS)
    status = parser.parse_into_document(document_->json, parsed->parse_tree, length).get(root);
  if (status != simdjson::SUCCESS) {
    throw SqlError(fmt::format("cannot read the parsed query: {}", simdjson::error_message(status)), 0);
  }
  const std::vector<Node> statements = NodeAccess::wrap(root, prefix.size())["stmts"].items();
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
