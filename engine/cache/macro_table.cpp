#include "engine/cache/macro_table.h"

#include <algorithm>
#include <climits>

#include "engine/text/ascii.h"
#include "engine/text/pieces.h"

namespace clscope {
namespace {

constexpr std::size_t kMostDefinitions = 16;  // of one macro
constexpr int kMostExpansions = 64;           // in one name

// A word, a quoted text, ##, or one character.
std::string_view take_token(std::string_view& text) {
  const auto in_word = [](char c) { return is_letter(c) || is_digit(c) || c == '_'; };
  std::size_t length = std::ranges::find_if_not(text, in_word) - text.begin();
  if (text.starts_with('"')) length = std::min(text.find('"', 1), text.size() - 1) + 1;
  if (length == 0) length = text.starts_with("##") ? 2 : 1;
  const std::string_view token = text.substr(0, length);
  text.remove_prefix(token.size());
  return token;
}

// Nothing, and the text stays, unless it starts with a whole list in brackets.
std::vector<std::string> take_list(std::string_view& text) {
  const std::string_view rest = text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
  if (!rest.starts_with('(')) return {};
  std::vector<std::string> items;
  for (std::size_t at = 1, start = 1, depth = 1; at < rest.size(); ++at) {
    if (rest[at] == '(') ++depth;
    if (rest[at] == ')') --depth;
    if (depth > 0 && (depth > 1 || rest[at] != ',')) continue;
    items.emplace_back(trimmed(rest.substr(start, at - start)));
    start = at + 1;
    if (depth > 0) continue;
    text = rest.substr(start);
    return items;
  }
  return {};
}

}  // namespace

class MacroTable::Expander {
 public:
  Expander(MacroTable& table, std::ptrdiff_t definition) : table_(table), definition_(definition) {}

  std::string expand(std::string_view text) {
    std::string result;
    while (!text.empty() && result.size() < PATH_MAX && can_read(text)) {
      const std::string_view name = take_token(text);
      const Macro* macro = find(name);
      const bool has_list = macro != nullptr && !macro->parameters.empty();
      const std::vector<std::string> arguments = has_list ? take_list(text) : std::vector<std::string>();
      if (macro == nullptr || (has_list && arguments.empty())) {
        result += name;
        continue;
      }
      ++expansions_;
      const std::string body = filled_in(*macro, arguments);
      open_.push_back(name);
      result += expand(body);
      open_.pop_back();
    }
    return result;
  }

 private:
  // Each step may look through all that is left.
  bool can_read(std::string_view text) { return (table_.work_left_ -= std::ssize(text)) > 0; }

  const Macro* find(std::string_view name) const {
    const auto [first, end] = table_.macros_.equal_range(name);
    if (first == end || expansions_ >= kMostExpansions || std::ranges::count(open_, name) > 0) return nullptr;
    return &std::next(first, definition_ % std::distance(first, end))->second;
  }

  std::string filled_in(const Macro& macro, const std::vector<std::string>& arguments) {
    std::string body;
    std::string_view sign;  // the # or ## before this token
    for (std::string_view text = macro.body; !text.empty() && body.size() < PATH_MAX && can_read(text);) {
      const std::string_view token = take_token(text);
      const std::size_t position = std::ranges::find(macro.parameters, token) - macro.parameters.begin();
      const bool is_pasted = trimmed(text).starts_with("##");
      if (token == "#" || token == "##") sign = token;
      if (token == sign || (trimmed(token).empty() && (is_pasted || !sign.empty()))) continue;
      if (position >= std::min(macro.parameters.size(), arguments.size())) {
        body += token;
      } else if (sign == "#") {
        body += '"' + arguments[position] + '"';
      } else {
        body += is_pasted || !sign.empty() ? arguments[position] : expand(arguments[position]);
      }
      sign = {};
    }
    return body;
  }

  MacroTable& table_;
  std::ptrdiff_t definition_;  // which one, of a macro that has several
  int expansions_ = 0;
  std::vector<std::string_view> open_;  // a macro does not expand inside itself
};

void MacroTable::define(std::string_view line) {
  line = trimmed(line);
  const std::string_view name = take_token(line);
  if (line.size() > PATH_MAX || macros_.count(name) >= kMostDefinitions) return;
  Macro macro;
  if (line.starts_with('(')) macro.parameters = take_list(line);
  macro.body = trimmed(line);
  macros_.emplace(name, std::move(macro));
}

std::set<std::string> MacroTable::expansions(std::string_view text) {
  std::set<std::string> texts;
  for (std::size_t definition = 0; definition < kMostDefinitions && work_left_ > 0; ++definition)
    texts.insert(Expander(*this, static_cast<std::ptrdiff_t>(definition)).expand(text.substr(0, PATH_MAX)));
  return texts;
}

}  // namespace clscope
