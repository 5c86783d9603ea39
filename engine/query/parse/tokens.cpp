#include "engine/query/parse/tokens.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/query/parse/limits.h"
#include "engine/query/sql_error.h"
#include "engine/text/ascii.h"

namespace clscope::syntax {
namespace {

using TokenKind = Token::Kind;

bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
bool starts_word(char c) { return is_letter(c) || c == '_' || !is_ascii(c); }

class Scanner {
 public:
  Scanner(std::string_view sql, Dialect dialect) : sql_(sql), is_strict_(dialect == Dialect::Device) {}

  Token next() {
    skip_blanks_and_comments();
    Token token{.begin = at_};
    const char first = peek();
    if (at_ == sql_.size()) {
      token.kind = TokenKind::End;
    } else if (first == '\'' || first == '"' || (first == '`' && !is_strict_)) {
      read_quoted(token);
    } else if (const std::size_t length = is_strict_ ? 0 : foreign_string_length(); length > 0) {
      token.kind = TokenKind::String;
      token.text = sql_.substr(at_, length);
      at_ += length;
    } else if (is_digit(first) || (first == '.' && is_digit(peek(1)))) {
      read_number(token);
    } else if (starts_word(first)) {
      read_word(token);
    } else {
      read_symbol(token);
    }
    token.end = at_;
    return token;
  }

 private:
  char peek(std::size_t ahead = 0) const { return at_ + ahead < sql_.size() ? sql_[at_ + ahead] : '\0'; }
  bool sees(std::string_view text) const { return sql_.substr(at_).starts_with(text); }

  // Text pasted from a web page or saved on Windows brings the no-break space and the byte order mark.
  std::size_t blank_length() const {
    if (peek() == ' ' || (peek() >= '\t' && peek() <= '\r')) return 1;
    if (sees("\xc2\xa0")) return 2;
    return sees("\xef\xbb\xbf") ? 3 : 0;
  }

  void skip_blanks_and_comments() {
    for (;;) {
      if (const std::size_t length = blank_length(); length > 0) {
        at_ += length;
      } else if (sees("--")) {
        at_ = std::min(sql_.find_first_of("\r\n", at_), sql_.size());
      } else if (sees("/*")) {
        skip_block_comment();
      } else {
        return;
      }
    }
  }

  void skip_block_comment() {
    const std::size_t begin = at_;
    int open = 0;
    do {
      if (at_ >= sql_.size()) throw SqlError("this comment is never closed", begin);
      const int change = static_cast<int>(sees("/*")) - static_cast<int>(sees("*/"));
      open += change;
      at_ += change == 0 ? 1 : 2;
    } while (open > 0);
  }

  // Of an E'...' or a $tag$...$tag$ that starts here; else 0.
  std::size_t foreign_string_length() const {
    std::size_t end = 1;
    if (lower_case(peek()) == 'e' && peek(1) == '\'') {
      for (end = 2; peek(end) != '\0' && (peek(end) != '\'' || peek(end + 1) == '\'');)
        end += peek(end) == '\\' || peek(end) == '\'' ? 2 : 1;
      return std::min(end + 1, sql_.size() - at_);
    }
    if (peek() != '$') return 0;
    while (starts_word(peek(end)) || (end > 1 && is_digit(peek(end)))) ++end;
    const std::size_t close =
        peek(end) == '$' ? sql_.find(sql_.substr(at_, end + 1), at_ + end + 1) : sql_.npos;
    return close == sql_.npos ? 0 : close + end + 1 - at_;
  }

  void read_quoted(Token& token) {
    const char quote = sql_[at_++];
    token.kind = quote == '\'' ? TokenKind::String : TokenKind::QuotedName;
    for (;;) {
      const std::size_t close = sql_.find(quote, at_);
      if (close == std::string_view::npos) throw SqlError("this quote is never closed", token.begin);
      token.text += sql_.substr(at_, close - at_);
      at_ = close + 1;
      if (peek() != quote) break;
      token.text += sql_[at_++];
    }
    if (quote == '"' && token.text.empty()) throw SqlError("a quoted name cannot be empty", token.begin);
  }

  void read_digits(std::string& text) {
    while (is_digit(peek())) {
      text += sql_[at_++];
      if (peek() == '_' && is_digit(peek(1))) ++at_;
    }
  }

  void read_number(Token& token) {
    token.kind = TokenKind::Number;
    read_digits(token.text);
    if (peek() == '.') {
      token.text += sql_[at_++];
      read_digits(token.text);
    }
    const std::size_t sign = peek(1) == '+' || peek(1) == '-' ? 1 : 0;
    if (lower_case(peek()) == 'e' && is_digit(peek(1 + sign))) {
      token.text += sql_.substr(at_, 1 + sign);
      at_ += 1 + sign;
      read_digits(token.text);
    }
    if (is_strict_ && ((starts_word(peek()) && blank_length() == 0) || peek() == '.')) {
      throw SqlError("this is not a number; a name that starts with a digit needs double quotes",
                     token.begin);
    }
  }

  void read_word(Token& token) {
    token.kind = TokenKind::Word;
    while ((starts_word(peek()) || is_digit(peek()) || peek() == '$') && blank_length() == 0) ++at_;
    token.text = sql_.substr(token.begin, at_ - token.begin);
    if (token.text.starts_with("\xe2\x80")) {
      throw SqlError("typographic quotes and dashes are not SQL; write ' \" or -", token.begin);
    }
    if (!is_strict_) return;
    const bool prefix = token.is("e") || token.is("b") || token.is("x") || token.is("n");
    if ((prefix && peek() == '\'') || (token.is("u") && (sees("&'") || sees("&\"")))) {
      throw Unsupported(fmt::format("strings with the prefix {} are not supported", token.text), token.begin);
    }
  }

  void read_symbol(Token& token) {
    const char symbol = sql_[at_];
    if (symbol == '`') throw SqlError("backticks are not supported; put a name in double quotes", at_);
    if (is_strict_ && (symbol == '$' || symbol == '?'))
      throw Unsupported("parameters and dollar quotes are not supported", at_);
    if (symbol < ' ' || symbol == '\x7f') {
      throw SqlError(fmt::format("unexpected control character 0x{:02x}", int{symbol}), at_);
    }
    token.kind = TokenKind::Symbol;
    token.text = sql_.substr(at_, sees("!=") || sees("==") ? 2 : 1);
    at_ += token.text.size();
  }

  std::string_view sql_;
  bool is_strict_;
  std::size_t at_ = 0;
};

bool is_interval_unit(const Token& token) {
  constexpr std::array<std::string_view, 13> kUnits{
      "millennium", "century", "decade", "year",   "quarter",     "month",      "week",
      "day",        "hour",    "minute", "second", "millisecond", "microsecond"};
  if (token.kind != TokenKind::Word) return false;
  std::string unit = lower_case(token.text);
  if (unit.ends_with('s')) unit.pop_back();
  return std::ranges::find(kUnits, unit) != kUnits.end();
}

// Makes one token of INTERVAL '90 day', INTERVAL '90' DAY (3) or INTERVAL 90 DAYS; `token` is the first word.
void read_interval(Scanner& scanner, Token& token) {
  Scanner ahead = scanner;
  const Token amount = ahead.next();
  if (amount.kind != TokenKind::String && amount.kind != TokenKind::Number) return;
  token = {TokenKind::Interval, token.begin, amount.end, amount.text};
  scanner = ahead;
  const Token unit = ahead.next();
  if (!is_interval_unit(unit)) return;
  token.text += ' ' + lower_case(unit.text);
  token.end = unit.end;
  scanner = ahead;
  if (!unit.is("day") || !ahead.next().is('(') || ahead.next().kind != TokenKind::Number) return;
  if (const Token close = ahead.next(); close.is(')')) {
    token.end = close.end;
    scanner = ahead;
  }
}

}  // namespace

bool Token::is(std::string_view word) const { return kind == Kind::Word && equals_ignoring_case(text, word); }

Tokens::Tokens(std::string_view sql, Dialect dialect) : sql_(sql) {
  if (dialect == Dialect::Device && sql.size() > kMaxSqlBytes) {
    throw Unsupported(
        fmt::format("the query is {} bytes long, and the device's limit is {}", sql.size(), kMaxSqlBytes),
        kMaxSqlBytes);
  }
  tokens_.reserve(sql.size() / 4 + 1);
  Scanner scanner(sql, dialect);
  int open = 0;
  do {
    Token token = scanner.next();
    if (token.is("interval")) read_interval(scanner, token);
    open += static_cast<int>(token.is('(')) - static_cast<int>(token.is(')'));
    if (dialect == Dialect::Device && open > kMaxNesting) throw nested_too_deeply(token.begin);
    tokens_.push_back(std::move(token));
  } while (tokens_.back().kind != TokenKind::End);
}

const Token& Tokens::operator[](std::size_t index) const {
  return tokens_[std::min(index, tokens_.size() - 1)];
}

std::size_t Tokens::index_at(std::size_t offset) const {
  return std::ranges::lower_bound(tokens_, offset, {}, &Token::begin) - tokens_.begin();
}

std::size_t Tokens::find(std::string_view word, std::size_t offset) const {
  for (std::size_t index = index_at(offset); index < size(); ++index) {
    if (tokens_[index].is(word)) return tokens_[index].begin;
  }
  return offset;
}

bool Tokens::may_name_a_file(std::size_t index) const {
  if (index == 0 || (*this)[index].kind != TokenKind::String || tokens_[index].text.empty()) return false;
  const Token& before = tokens_[index - 1];
  return before.is("from") || before.is("join") || before.is(',') ||
         (index == 1 && (describes() || before.is("summarize")));
}

bool Tokens::is_by_all(std::size_t index) const {
  constexpr std::array<std::string_view, 8> kFollowers{"having", "order", "limit", "offset",
                                                       "fetch",  "asc",   "desc",  "nulls"};
  const Token& next = (*this)[index + 1];
  return index > 0 && (*this)[index].is("all") && tokens_[index - 1].is("by") &&
         (next.kind == TokenKind::End || next.is(';') || next.is(')') ||
          std::ranges::any_of(kFollowers, [&](std::string_view word) { return next.is(word); }));
}

std::string Tokens::for_grammar() const {
  std::string text(sql_.size(), ' ');
  const auto put = [&](const Token& token, std::string_view spelling) {
    std::ranges::transform(spelling, &text[token.begin], [](char c) { return is_ascii(c) ? c : '_'; });
  };
  for (std::size_t index = describes() ? 1 : 0; index < size(); ++index) {
    const Token& token = tokens_[index];
    switch (is_by_all(index) ? TokenKind::QuotedName : token.kind) {
      case TokenKind::QuotedName:
        put(token, kAnyName);
        break;
      case TokenKind::String:
      case TokenKind::Interval:
        put(token, "''");
        break;
      default:
        put(token, token.text);
    }
    if (token.kind != TokenKind::Symbol) continue;
    // PostgreSQL would read !=- and %- as operators of their own. % has the precedence of *.
    if (token.text == "!=") put(token, "<>");
    if (token.text == "==") put(token, "= ");
    if (token.is('%') && (token.begin == 0 || text[token.begin - 1] != '/') &&
        sql_.substr(token.end, 1).find_first_of("+-") == 0) {
      put(token, "*");
    }
  }
  return text;
}

}  // namespace clscope::syntax
