#include "engine/query/scalar/text.h"

#include <utf8proc.h>

#include <algorithm>

#include "engine/table/accents.h"
#include "engine/text/utf8.h"

namespace clscope::query {
namespace {

std::size_t next_character(std::string_view text, std::size_t at) {
  for (++at; at < text.size() && continues_character(text[at]);) ++at;
  return at;
}

std::string recased(std::string_view text, bool upper) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    const char lead = text[0];
    if ((lead & 0x80) == 0) {
      const bool changes = upper ? lead >= 'a' && lead <= 'z' : lead >= 'A' && lead <= 'Z';
      result += static_cast<char>(changes ? lead ^ 0x20 : lead);
      text.remove_prefix(1);
    } else if (const std::optional<char32_t> code = take_character(text)) {
      append_character(result, (upper ? utf8proc_toupper : utf8proc_tolower)(static_cast<int>(*code)));
    } else {
      result += lead;  // a pattern's wildcard
    }
  }
  return result;
}

}  // namespace

std::string lower_case(std::string_view text) { return recased(text, false); }
std::string upper_case(std::string_view text) { return recased(text, true); }

bool same_name(std::string_view left, std::string_view right) {
  const auto plain = [](std::string_view name) {
    const std::optional<std::string> composed = composed_accents(name);
    return lower_case(composed ? *composed : name);
  };
  return left == right || plain(left) == plain(right);
}

std::size_t character_count(std::string_view text) {
  return text.size() - std::count_if(text.begin(), text.end(), continues_character);
}

std::optional<std::string> like_pattern(std::string_view written, std::string_view escape) {
  std::string pattern;
  for (std::size_t at = 0; at < written.size(); ++at) {
    if (!escape.empty() && written.substr(at).starts_with(escape)) {
      at += escape.size();
      if (at == written.size()) return std::nullopt;
      pattern += written[at];
    } else if (written[at] == '%') {
      pattern += kAnyRun;
    } else {
      pattern += written[at] == '_' ? kAnyCharacter : written[at];
    }
  }
  return pattern;
}

// Only the latest run wildcard ever needs to take more, so there is no deeper backtracking.
bool like(std::string_view text, std::string_view pattern) {
  std::size_t in_text = 0;
  std::size_t in_pattern = 0;
  std::size_t run_end = 0;
  std::optional<std::size_t> after_run;
  while (in_text < text.size()) {
    const bool more = in_pattern < pattern.size();
    if (more && pattern[in_pattern] == kAnyRun) {
      after_run = ++in_pattern;
      run_end = in_text;
    } else if (more && (pattern[in_pattern] == kAnyCharacter || pattern[in_pattern] == text[in_text])) {
      in_text = pattern[in_pattern++] == kAnyCharacter ? next_character(text, in_text) : in_text + 1;
    } else if (after_run) {
      in_pattern = *after_run;
      in_text = run_end = next_character(text, run_end);
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of(kAnyRun, in_pattern) == std::string_view::npos;
}

}  // namespace clscope::query
