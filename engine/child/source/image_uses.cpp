#include "engine/child/source/image_uses.h"

#include <algorithm>

#include "engine/text/ascii.h"

namespace clscope {
namespace {

std::optional<PixelKind> kind_of_call(std::string_view name) {
  if (!take_prefix(name, "read_image") && !take_prefix(name, "write_image")) return std::nullopt;
  if (name == "f" || name == "h") return PixelKind::Float;
  if (name == "i") return PixelKind::Signed;
  return name == "ui" ? std::optional(PixelKind::Unsigned) : std::nullopt;
}

bool is_just(SourceTokens argument, std::string_view name) {
  while (argument.size() > 2 && argument.front() == "(") argument = argument.subspan(1, argument.size() - 2);
  return argument.size() == 1 && argument[0] == name;
}

SourceTokens inside(SourceTokens tokens, std::size_t open) {
  return tokens.subspan(open + 1, closing_bracket(tokens, open) - open - 1);
}

}  // namespace

ImageUses::ImageUses(SourceTokens tokens) {
  for (std::size_t at = 1; at < tokens.size(); ++at) {
    if (tokens[at] != "(") continue;
    const std::size_t end = closing_bracket(tokens, at);
    if (end + 1 < tokens.size() && tokens[end + 1] == "{") {
      functions_.emplace(tokens[at - 1],
                         Function{split_tokens(inside(tokens, at), ","), inside(tokens, end + 1)});
      at = closing_bracket(tokens, end + 1);
    }
  }
}

std::vector<PixelKind> ImageUses::of(std::string_view kernel, std::size_t position) const {
  std::set<PixelKind> kinds;
  std::vector<std::pair<std::string_view, std::size_t>> reached{{kernel, position}};
  const auto follow = [&](SourceTokens body, std::string_view image) {
    for (std::size_t at = 1; at < body.size(); ++at) {
      if (body[at] != "(") continue;
      const std::vector<SourceTokens> arguments = split_tokens(inside(body, at), ",");
      for (std::size_t index = 0; index < arguments.size(); ++index) {
        if (!is_just(arguments[index], image)) continue;
        if (const auto kind = kind_of_call(body[at - 1])) kinds.insert(*kind);
        if (std::ranges::count(reached, std::pair(body[at - 1], index)) == 0)
          reached.emplace_back(body[at - 1], index);
      }
    }
  };
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const auto [name, index] = reached[next];
    for (auto [each, end] = functions_.equal_range(name); each != end; ++each) {
      const auto& [parameters, body] = each->second;
      if (index < parameters.size() && !parameters[index].empty()) follow(body, parameters[index].back());
    }
  }
  return {kinds.begin(), kinds.end()};
}

}  // namespace clscope
