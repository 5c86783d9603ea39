// PostgreSQL's grammar, through libpg_query, and a view of the tree that it gives.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/query/parse/tokens.h"
#include "engine/text/json.h"

namespace clscope::syntax {

// A value in the tree, valid while its ParseTree lives. A missing one is false and has no content.
class Node {
 public:
  using Field = std::pair<std::string_view, Node>;

  Node() = default;
  Node(const Json& json, std::size_t prefix) : json_(&json), prefix_(prefix) {}

  explicit operator bool() const { return json_ != nullptr; }
  Node operator[](std::string_view key) const;
  std::string_view text() const;
  std::vector<Node> items() const;
  std::vector<Field> fields() const;

  // The type and content of a node written {"ColumnRef": {...}}.
  Field typed() const;
  // The text of a node written {"String": {"sval": ...}}.
  std::string_view name() const { return (*this)["String"]["sval"].text(); }
  // The node's own place in the SQL, if it has one.
  std::optional<std::size_t> location() const;

 private:
  const Json* json_ = nullptr;
  std::size_t prefix_ = 0;  // bytes that were parsed ahead of the user's SQL
};

class ParseTree {
 public:
  // Parses `prefix` followed by the tokens. Throws SqlError unless they make exactly one statement.
  ParseTree(std::string_view prefix, const Tokens& tokens);
  ~ParseTree();
  ParseTree(const ParseTree&) = delete;
  ParseTree& operator=(const ParseTree&) = delete;

  Node statement() const { return statement_; }

 private:
  std::unique_ptr<Json> document_;
  Node statement_;
};

// "`what` is not supported".
[[noreturn]] void refuse(std::string_view what, std::size_t offset);

}  // namespace clscope::syntax
