#include "engine/query/scalar/text.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <vector>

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

// An empty separator stands between all characters.
std::vector<std::string_view> parts_of(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  for (std::size_t at = 0; at < text.size() + separator.size();) {
    const std::size_t end =
        separator.empty() ? next_character(text, at) : std::min(text.find(separator, at), text.size());
    parts.push_back(text.substr(at, end - at));
    at = end + separator.size();
  }
  return parts;
}

}  // namespace

std::string substring(std::string_view text, std::int64_t start, std::int64_t length) {
  const std::int64_t first = start < 0 ? static_cast<std::int64_t>(character_count(text)) + start : start - 1;
  const auto byte_of = [&](std::int64_t character) {
    std::size_t at = 0;
    for (; character > 0 && at < text.size(); --character) at = next_character(text, at);
    return at;
  };
  const std::size_t begin = byte_of(std::min(first, first + length));
  return std::string(text.substr(begin, byte_of(std::max(first, first + length)) - begin));
}

std::string split_part(std::string_view text, std::string_view separator, std::int64_t part) {
  const std::vector<std::string_view> parts = parts_of(text, separator);
  const std::int64_t index = part < 0 ? std::ssize(parts) + part : part - 1;
  return index >= 0 && index < std::ssize(parts) ? std::string(parts[index]) : "";
}

std::string stripped(std::string_view text, const std::optional<std::string>& characters, bool front,
                     bool back) {
  constexpr std::string_view kSpaces =
      " \u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000";
  const std::string_view unwanted = characters ? *characters : kSpaces;
  std::optional<std::size_t> first_kept;
  std::size_t end_of_kept = 0;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    end = next_character(text, at);
    if (unwanted.find(text.substr(at, end - at)) != std::string_view::npos) continue;
    first_kept = first_kept.value_or(at);
    end_of_kept = end;
  }
  if (!first_kept) return "";
  return std::string(text.substr(0, back ? end_of_kept : text.size()).substr(front ? *first_kept : 0));
}

std::string replaced(std::string_view text, std::string_view old_part, std::string_view new_part) {
  return old_part.empty() ? std::string(text) : fmt::to_string(fmt::join(parts_of(text, old_part), new_part));
}

std::string lower_case(std::string_view text) { return recased(text, false); }
std::string upper_case(std::string_view text) { return recased(text, true); }

bool same_name(std::string_view left, std::string_view right) {
  const auto plain = [](std::string_view name) {
    const std::optional<std::string> composed = composed_accents(name);
    return lower_case(composed ? *composed : name);
  };
  return left == right || plain(left) == plain(right);
}

bool has_name(std::span<const std::string> names, std::string_view name) {
  return std::ranges::any_of(names, [&](const std::string& own) { return same_name(own, name); });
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
