#include "engine/query/parse/recent_parses.h"

#include <algorithm>

namespace clscope::syntax {
namespace {

constexpr std::size_t kMostParses = 8;
constexpr std::size_t kLongestKept = 4096;  // bytes

std::string_view text_between(const Tokens& tokens, std::size_t begin, std::size_t end) {
  return tokens.sql().substr(begin, end - begin);
}

// The indexes of the numbers and strings that differ. Nothing if any other byte does.
std::optional<std::vector<std::size_t>> changed_literals(const Tokens& before, const Tokens& now) {
  if (before.size() != now.size()) return std::nullopt;
  std::vector<std::size_t> changed;
  std::size_t old_end = 0;
  std::size_t new_end = 0;
  for (std::size_t i = 0; i < now.size(); ++i) {
    const Token& old = before[i];
    const Token& token = now[i];
    if (old.kind != Token::Kind::Number && old.kind != Token::Kind::String && old.kind != Token::Kind::End)
      continue;
    if (token.kind != old.kind ||
        text_between(before, old_end, old.begin) != text_between(now, new_end, token.begin)) {
      return std::nullopt;
    }
    if (text_between(before, old.begin, old.end) != text_between(now, token.begin, token.end))
      changed.push_back(i);
    old_end = old.end;
    new_end = token.end;
  }
  return changed;
}

// Moves a statement from one text to another that differs in some literals.
class Rewriter {
 public:
  Rewriter(const Tokens& before, const Tokens& now, std::vector<std::size_t> changed)
      : before_(before), now_(now), unplaced_(std::move(changed)) {}

  // False if a literal is in an output's name, or means more to the grammar than its value does.
  bool rewrite(Select& select) {
    if (unplaced_.empty()) return true;
    if (select.from.empty() || before_[unplaced_.front()].begin < select.from.front().offset) return false;
    for (TableReference& table : select.from) {
      move(table.offset);
      if (table.on) rewrite(*table.on);
    }
    for (std::optional<Expression>* clause : {&select.where, &select.having, &select.limit, &select.offset}) {
      if (*clause) rewrite(**clause);
    }
    for (Expression& key : select.group_by) rewrite(key);
    for (Ordering& key : select.order_by) rewrite(key.expression);
    return unplaced_.empty();
  }

 private:
  // Gives the index of the token at that place.
  std::size_t move(std::size_t& offset) const {
    const std::size_t index = before_.index_at(offset);
    offset = offset + now_[index].begin - before_[index].begin;
    return index;
  }

  void rewrite(Expression& expression) {
    const std::size_t index = move(expression.offset);
    const Token& token = now_[index];
    const bool is_literal = (expression.kind == Kind::Number && token.kind == Token::Kind::Number) ||
                            (expression.kind == Kind::String && token.kind == Token::Kind::String);
    if (is_literal && expression.text == before_[index].text) {
      expression.text = token.text;
      std::erase(unplaced_, index);
    }
    for (Expression& operand : expression.operands) rewrite(operand);
  }

  const Tokens& before_;
  const Tokens& now_;
  std::vector<std::size_t> unplaced_;
};

}  // namespace

Select RecentParses::parse(std::string_view sql) {
  if (sql.size() > kLongestKept) return syntax::parse(sql);
  const Tokens tokens(sql);
  for (auto known = parses_.begin(); known != parses_.end(); ++known) {
    auto changed = changed_literals(known->tokens, tokens);
    if (!changed) continue;
    Select select = known->select;
    if (!Rewriter(known->tokens, tokens, std::move(*changed)).rewrite(select)) continue;
    parses_.splice(parses_.begin(), parses_, known);
    ++reuses_;
    return select;
  }
  parses_.emplace_front(sql);
  if (parses_.size() > kMostParses) parses_.pop_back();
  return parses_.front().select;
}

}  // namespace clscope::syntax
