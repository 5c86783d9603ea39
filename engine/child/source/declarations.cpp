#include "engine/child/source/declarations.h"

#include <algorithm>

#include "engine/launch/extent.h"
#include "engine/launch/launch_error.h"
#include "engine/text/ascii.h"

namespace clscope {
namespace {

constexpr std::uint64_t kPointerBytes = 8;
constexpr int kDeepestNesting = 64;

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

std::optional<std::string_view> qualifier_of(std::string_view word) {
  if (word == kPackedMark) return word;
  take_prefix(word, "__");
  const bool known =
      is_among(word, {"global", "local", "constant", "private", "generic", "const", "volatile", "restrict",
                      "static", "extern", "typedef", "read_only", "write_only", "read_write"});
  return known ? std::optional(word) : std::nullopt;
}

std::optional<ClType> builtin_type(std::string_view word) {
  if (word == "atomic_flag") return cl_type_named("int");
  take_prefix(word, "atomic_");
  if (is_among(word, {"size_t", "ptrdiff_t", "intptr_t", "uintptr_t"})) return cl_type_named("ulong");
  return cl_type_named(word == "bool" ? "uchar" : word);
}

void give_type(Variable& variable, std::optional<ClType> type) {
  variable.alignment = type ? type->bytes() : 1;
  variable.element = std::move(type);
}

std::uint64_t rounded_up(std::uint64_t bytes, std::uint64_t step) { return (bytes + step - 1) / step * step; }

}  // namespace

std::optional<std::uint64_t> Variable::bytes() const {
  if (!count || (!pointer && !element)) return std::nullopt;
  return volume({*count, pointer ? kPointerBytes : element->bytes()});
}

bool Declarations::begins_with(std::string_view word) const {
  return qualifier_of(word) || builtin_type(word) || aliases_.contains(word) ||
         is_among(word, {"struct", "union", "enum", "unsigned", "signed"});
}

std::optional<std::uint64_t> Declarations::value_of(SourceTokens expression) {
  std::string text;
  for (std::size_t at = 0; at < expression.size(); ++at) {
    if (expression[at] == "sizeof" && at + 1 < expression.size() && expression[at + 1] == "(") {
      const std::size_t end = closing_bracket(expression, at + 1);
      Variable type;
      read_base(expression.subspan(at + 2, end - at - 2), type);
      text += type.bytes() ? std::to_string(*type.bytes()) : "?";
      at = end;
    } else if (expression[at] == "(" && at + 2 < expression.size() && expression[at + 2] == ")" &&
               builtin_type(expression[at + 1])) {
      at += 2;  // a cast
    } else {
      text += expression[at];
    }
  }
  try {
    const std::int64_t value = evaluate_integer(text, constants_);
    return value < 0 ? std::nullopt : std::optional<std::uint64_t>(value);
  } catch (const LaunchError&) {
    return std::nullopt;
  }
}

void Declarations::read_enumerators(SourceTokens body) {
  std::optional<std::uint64_t> next = 0;
  for (const SourceTokens entry : split_tokens(body, ",")) {
    if (entry.size() > 2) next = value_of(entry.subspan(2));
    if (next && !entry.empty()) constants_[std::string(entry[0])] = std::to_string((*next)++);
  }
}

void Declarations::lay_out(SourceTokens body, bool is_union, bool packed, Variable& base) {
  std::uint64_t bytes = 0;
  for (const SourceTokens declaration : split_tokens(body, ";")) {
    for (const Variable& member : read(declaration)) {
      if (member.bytes().value_or(UINT64_MAX) > UINT32_MAX) return;
      const std::uint64_t alignment = packed ? 1 : member.pointer ? kPointerBytes : member.alignment;
      bytes = std::max(bytes, (is_union ? 0 : rounded_up(bytes, alignment)) + member.bytes().value_or(0));
      base.alignment = std::max(base.alignment, alignment);
    }
  }
  bytes = rounded_up(bytes, base.alignment);
  if (bytes > 0 && bytes <= UINT32_MAX)
    base.element = {.lanes = static_cast<std::uint32_t>(bytes), .raw = true};
}

// From "struct", "union" or "enum" on.
std::size_t Declarations::read_tagged(SourceTokens tokens, bool packed, Variable& base) {
  std::size_t at = 1;
  while (at < tokens.size() && tokens[at] == kPackedMark) ++at;
  const std::string_view tag = at < tokens.size() && is_identifier(tokens[at]) ? tokens[at++] : "";
  Variable type = tags_[tag];
  if (at < tokens.size() && tokens[at] == "{") {
    const std::size_t end = closing_bracket(tokens, at);
    const SourceTokens body = tokens.subspan(at + 1, end - at - 1);
    type = {};
    tokens[0] == "enum" ? read_enumerators(body) : lay_out(body, tokens[0] == "union", packed, type);
    if (!tag.empty()) tags_[tag] = type;
    at = std::min(end + 1, tokens.size());
  }
  if (tokens[0] == "enum") give_type(type, cl_type_named("int"));
  base.element = type.element;
  base.alignment = type.alignment;
  // "typedef struct node Node;" may come before the struct.
  if (!type.element) base.opaque = tag;
  return at;
}

std::size_t Declarations::read_base(SourceTokens tokens, Variable& base) {
  std::string_view integer;
  bool named = false, is_unsigned = false;
  std::size_t at = 0;
  for (; at < tokens.size(); ++at) {
    const std::string_view word = tokens[at];
    if (const auto qualifier = qualifier_of(word)) {
      base.qualifiers.insert(*qualifier);
      continue;
    }
    if (is_among(word, {"unsigned", "signed", "char", "short", "int", "long"})) {
      is_unsigned |= word == "unsigned";
      if (integer.empty() || is_among(word, {"char", "short", "long"}))
        integer = word.ends_with("signed") ? "int" : word;
      give_type(base, cl_type_named((is_unsigned ? "u" : "") + std::string(integer)));
    } else if (named) {
      break;
    } else if (is_among(word, {"struct", "union", "enum"})) {
      at += read_tagged(tokens.subspan(at), std::ranges::count(tokens, kPackedMark) > 0, base) - 1;
    } else if (const auto alias = aliases_.find(word); alias != aliases_.end()) {
      Variable type = alias->second;
      if (const auto later = tags_.find(type.opaque); later != tags_.end() && later->second.element) {
        type.element = later->second.element;
        type.alignment = later->second.alignment;
      }
      type.qualifiers.merge(base.qualifiers);
      base = type;
    } else if (builtin_type(word)) {
      give_type(base, builtin_type(word));
    } else if (word == "void" || word.ends_with("_t")) {
      base.opaque = word;
    } else {
      break;
    }
    named = true;
  }
  return named ? at : 0;
}

Variable Declarations::read_declarator(SourceTokens tokens, Variable variable) {
  const std::vector<SourceTokens> sides = split_tokens(tokens, "=");
  const SourceTokens start = sides.size() > 1 ? tokens.subspan(sides[0].size() + 1) : SourceTokens();
  variable.name = {};
  tokens = sides.empty() ? tokens : sides[0];
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at] == "*") variable.pointer = true;
    if (tokens[at] == ":") variable.element.reset();  // a bit field
    if (is_identifier(tokens[at]) && !qualifier_of(tokens[at]) && variable.name.empty())
      variable.name = tokens[at];
    if (tokens[at] != "[") continue;
    const std::size_t end = closing_bracket(tokens, at);
    std::optional<std::uint64_t> length = value_of(tokens.subspan(at + 1, end - at - 1));
    if (end == at + 1 && start.size() > 2)
      length = split_tokens(start.subspan(1, start.size() - 2), ",").size();
    variable.count =
        length && variable.count ? std::optional(volume({*length, *variable.count})) : std::nullopt;
    at = end;
  }
  if (const auto value = variable.is("const") || variable.is("constant") ? value_of(start) : std::nullopt)
    constants_[std::string(variable.name)] = std::to_string(*value);
  return variable;
}

std::vector<Variable> Declarations::read(SourceTokens declaration) {
  if (depth_ > kDeepestNesting) return {Variable()};
  ++depth_;
  Variable base;
  std::vector<Variable> variables;
  if (const std::size_t used = read_base(declaration, base); used > 0) {
    for (const SourceTokens declarator : split_tokens(declaration.subspan(used), ","))
      variables.push_back(read_declarator(declarator, base));
    if (variables.empty()) variables.push_back(base);  // an anonymous member or parameter
  }
  --depth_;
  if (!base.is("typedef")) return variables;
  for (Variable& alias : variables) {
    alias.qualifiers.erase("typedef");
    aliases_[alias.name] = alias;
  }
  return {};
}

}  // namespace clscope
