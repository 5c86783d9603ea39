#include "engine/capture/views/parameters.h"

#include <algorithm>
#include <span>

#include "engine/text/ascii.h"

namespace clscope::capture {
namespace {

bool is_word_letter(char letter) { return is_letter(letter) || is_digit(letter) || letter == '_'; }

// Words, and every other character by itself; comments and blanks are left out.
std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!(text = trimmed(text)).empty()) {
    if (text.starts_with("//") || text.starts_with("/*")) {
      const std::string_view ending = text[1] == '/' ? "\n" : "*/";
      text.remove_prefix(std::min(text.find(ending, 2), text.size() - ending.size()) + ending.size());
      continue;
    }
    const auto length =
        std::max<std::ptrdiff_t>(std::ranges::find_if_not(text, is_word_letter) - text.begin(), 1);
    tokens.push_back(text.substr(0, static_cast<std::size_t>(length)));
    text.remove_prefix(tokens.back().size());
  }
  return tokens;
}

std::optional<Parameter> parameter_from(std::span<const std::string_view> tokens) {
  if (tokens.size() < 2 || !is_word_letter(tokens.back().front()) || std::ranges::count(tokens, "#") > 0)
    return std::nullopt;
  Parameter parameter{std::string(tokens.back())};
  bool past_star = false;
  for (std::string_view token : tokens.first(tokens.size() - 1)) {
    take_prefix(token, "__");
    past_star |= token == "*";
    parameter.read_only |= !past_star && (token == "const" || token == "constant" || token == "read_only");
    if (token == "restrict" || token == "\\" || (past_star && token == "const")) continue;
    parameter.type += (parameter.type.empty() || token == "*" ? "" : " ") + std::string(token);
  }
  return parameter;
}

// From the token after the opening bracket.
std::vector<Parameter> list_from(std::span<const std::string_view> tokens) {
  std::vector<Parameter> parameters;
  int depth = 0;
  for (std::size_t first = 0, at = 0; at < tokens.size(); ++at) {
    depth += tokens[at] == "(" ? 1 : tokens[at] == ")" ? -1 : 0;
    if (depth >= 0 && (depth > 0 || tokens[at] != ",")) continue;
    const std::optional<Parameter> parameter = parameter_from(tokens.subspan(first, at - first));
    if (!parameter) break;
    parameters.push_back(*parameter);
    if (depth < 0) return parameters;
    first = at + 1;
  }
  return {};
}

}  // namespace

std::vector<Parameter> written_parameters(std::string_view source, std::string_view kernel,
                                          std::size_t count) {
  const std::vector<std::string_view> tokens = tokens_of(source);
  for (std::size_t at = 1; at + 2 < tokens.size(); ++at) {
    if (tokens[at] != kernel || tokens[at + 1] != "(" || (tokens[at - 1] != "void" && tokens[at - 1] != ")"))
      continue;
    std::vector<Parameter> parameters = list_from(std::span(tokens).subspan(at + 2));
    if (parameters.size() == count) return parameters;
  }
  return {};
}

std::vector<Index> builds_with_code(const Capture& capture, Index build) {
  std::vector<Index> found;
  if (build != kNone) found.push_back(build);
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const Index input : capture.builds[found[next]].inputs) {
      if (input != kNone && std::ranges::count(found, input) == 0) found.push_back(input);
    }
  }
  std::erase_if(found, [&](Index index) { return capture.builds[index].facts.kind == ProgramKind::Linked; });
  return found;
}

std::vector<Parameter> parameters_of(const Capture& capture, const Launch& launch) try {
  const Kernel& kernel = capture.kernel(launch);
  const std::size_t count = Capture::arguments(launch).values.size();
  if (kernel.parameters.size() == count) return kernel.parameters;
  for (const Index index : builds_with_code(capture, kernel.build)) {
    const record::Build& build = capture.builds[index].facts;
    if (build.kind != ProgramKind::Source) continue;
    std::string text = capture.blob(build.program);
    for (const Header& header : build.headers) text += '\n' + capture.blob(header.text);
    if (auto parameters = written_parameters(text, kernel.name, count); !parameters.empty())
      return parameters;
  }
  return {};
} catch (const Error&) {  // the file has lost the source
  return {};
}

}  // namespace clscope::capture
