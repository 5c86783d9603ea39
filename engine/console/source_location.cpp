#include "engine/console/source_location.h"

#include <array>
#include <charconv>

namespace clscope {
namespace {

// Reads ":123" off the front of `text`; 0 if it is not there.
int take_number(std::string_view& text) {
  int number = 0;
  if (!text.starts_with(':')) return 0;
  const auto [end, error] = std::from_chars(text.data() + 1, text.data() + text.size(), number);
  if (error != std::errc() || number <= 0) return 0;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return number;
}

// Each driver has its own name for the source that it was handed.
bool names_own_source(std::string_view file) {
  const std::string_view name = file.substr(file.rfind('/') + 1);
  const bool is_number = name.find_first_not_of("0123456789") == std::string_view::npos;  // Intel
  const bool is_clvks = file == "source" || file == "source.cl" ||
                        (name == "source.cl" && file.find("clvk-") != std::string_view::npos);
  const bool is_adrenos = file == "BC-src-code";
  return is_number || is_clvks || is_adrenos || file.starts_with('<') || file == "input.cl" ||
         name.starts_with("tempfile_") || name == "CompileSource" ||
         (name.starts_with("OCL") && file.starts_with("/tmp/"));
}

}  // namespace

std::optional<SourceLocation> find_source_location(std::string_view log_line) {
  // PoCL puts the severity before the place.
  constexpr std::array<std::string_view, 5> kOpenings{
      "error: ", "fatal error: ", "warning: ", "note: ", "In file included from "};
  for (const std::string_view opening : kOpenings) {
    if (log_line.starts_with(opening)) log_line.remove_prefix(opening.size());
  }
  if (log_line.starts_with(' ') || log_line.starts_with('\t')) return std::nullopt;  // a quoted source line

  for (std::size_t colon = log_line.find(':'); colon != std::string_view::npos;
       colon = log_line.find(':', colon + 1)) {
    std::string_view rest = log_line.substr(colon);
    const int line = take_number(rest);
    const int column = take_number(rest);
    if (line == 0 || !(rest.starts_with(':') || rest.starts_with(" <Spelling"))) continue;
    const std::string_view file = log_line.substr(0, colon);
    return SourceLocation{names_own_source(file) ? "" : std::string(file), line, column};
  }
  return std::nullopt;
}

}  // namespace clscope
