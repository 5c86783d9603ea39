#include "engine/query/scalar/text.h"

#include <algorithm>
#include <clocale>
#include <cwctype>

#include "engine/table/accents.h"
#include "engine/text/utf8.h"

namespace clscope::query {
namespace {

std::size_t next_character(std::string_view text, std::size_t at) {
  for (++at; at < text.size() && continues_character(text[at]);) ++at;
  return at;
}

void append_character(std::string& text, std::wint_t point) {
  const int extra = (point >= 0x80 ? 1 : 0) + (point >= 0x800 ? 1 : 0) + (point >= 0x10000 ? 1 : 0);
  const unsigned lead = extra == 0 ? 0 : 0xff80U >> extra & 0xff;
  text += static_cast<char>(lead | point >> 6 * extra);
  for (int byte = extra - 1; byte >= 0; --byte) text += static_cast<char>(0x80 | (point >> 6 * byte & 0x3f));
}

std::string recased(std::string_view text, bool upper) {
  static const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  std::string result;
  result.reserve(text.size());
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    end = next_character(text, at);
    const char lead = text[at];
    if (end == at + 1 || end > at + 4 || unicode == nullptr) {
      const bool changes = upper ? lead >= 'a' && lead <= 'z' : lead >= 'A' && lead <= 'Z';
      result += static_cast<char>(changes ? lead ^ 0x20 : lead);
      result += text.substr(at + 1, end - at - 1);
      continue;
    }
    std::wint_t point = static_cast<unsigned char>(lead) & 0x7fU >> (end - at);
    for (std::size_t i = at + 1; i < end; ++i)
      point = point << 6 | (static_cast<unsigned char>(text[i]) & 0x3fU);
    append_character(result, upper ? towupper_l(point, unicode) : towlower_l(point, unicode));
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
