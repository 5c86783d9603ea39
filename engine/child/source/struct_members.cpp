#include "engine/child/source/struct_members.h"

#include <algorithm>

namespace clscope {
namespace {

std::size_t place_of(SourceTokens tokens, std::string_view token) {
  return std::ranges::find(tokens, token) - tokens.begin();
}

}  // namespace

StructMembers::StructMembers(SourceTokens tokens) {
  for (std::size_t at = 0; at + 2 < tokens.size(); ++at) {
    if (tokens[at] == "struct" && tokens[at + 2] == "{")
      bodies_.emplace(tokens[at + 1], tokens.subspan(at + 3, closing_bracket(tokens, at + 2) - at - 3));
    if (tokens[at] != "typedef") continue;
    std::size_t end = at + 1;
    while (end < tokens.size() && tokens[end] != ";") end = closing_bracket(tokens, end) + 1;
    const auto aliases = declared_in(tokens.subspan(at + 1, std::min(end, tokens.size()) - at - 1));
    for (const Declared& alias : aliases.value_or(std::vector<Declared>()))
      aliases_.emplace(alias.name, alias);
  }
}

// "struct { int a; } b, *c, d[2][3]". Nothing for what is more than that, such as a bit field.
std::optional<std::vector<StructMembers::Declared>> StructMembers::declared_in(SourceTokens declaration) {
  std::vector<Declared> all;
  for (SourceTokens piece : split_tokens(declaration, ",")) {
    Declared declared;
    const std::size_t body = place_of(piece, "{");
    std::size_t end = body < piece.size() ? closing_bracket(piece, body) + 1 : 0;
    const std::size_t start = end;
    while (end < piece.size() && (is_identifier(piece[end]) || piece[end] == "*")) ++end;
    if (end > piece.size()) return std::nullopt;
    for (std::size_t at = end; at < piece.size(); at = closing_bracket(piece, at) + 1) {
      if (piece[at] != "[") return std::nullopt;
      ++declared.dimensions;
    }
    if (end > start) declared.name = piece[--end];
    declared.pointer = place_of(piece.subspan(start), "*") < end - start;
    declared.type = all.empty() ? piece.first(end) : all.front().type;
    all.push_back(declared);
  }
  return all;
}

Member StructMembers::member_of(const Declared& declared, int& steps_left) const {
  Member member{std::string(declared.name), declared.dimensions};
  const SourceTokens type = declared.type;
  if (declared.pointer || --steps_left < 0) return member;
  const std::size_t open = place_of(type, "{");
  const std::size_t keyword = place_of(type.first(open), "struct");
  SourceTokens body;
  if (keyword < open && open < type.size()) {
    body = type.subspan(open + 1, closing_bracket(type, open) - open - 1);
  } else if (keyword + 1 < open && bodies_.contains(type[keyword + 1])) {
    body = bodies_.at(type[keyword + 1]);
  } else if (open == type.size() && place_of(type, "union") == open && place_of(type, "enum") == open) {
    const auto alias = std::ranges::find_if(type, [&](auto word) { return aliases_.contains(word); });
    if (alias == type.end()) return member;
    Member named = member_of(aliases_.at(*alias), steps_left);
    return {member.name, member.dimensions + named.dimensions, std::move(named.members)};
  }
  for (const SourceTokens declaration : split_tokens(body, ";")) {
    const auto inner = declared_in(declaration);
    if (!inner) return {member.name, member.dimensions};
    for (const Declared& each : *inner) {
      Member next = member_of(each, steps_left);
      if (next.name.empty() && next.members.empty()) return {member.name, member.dimensions};
      if (!next.name.empty()) next.members = {next};
      member.members.insert(member.members.end(), next.members.begin(), next.members.end());
    }
  }
  return member;
}

Member StructMembers::of(const std::string& type) const {
  const std::vector<std::string_view> words = tokens_of(type);
  int steps_left = 1000;
  const Member whole = member_of({words}, steps_left);
  return steps_left < 0 ? Member() : whole;
}

}  // namespace clscope
