#include "engine/devices/report/pasted_text.h"

#include <map>

#include "engine/devices/report/clinfo_labels.h"
#include "engine/devices/report/formats.h"
#include "engine/text/pieces.h"

namespace clscope {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;
constexpr std::string_view kDigits = "0123456789";

std::string with_plain_characters(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    if (take_prefix(text, "\u00a0") || take_prefix(text, "\u202f") || take_prefix(text, "\u2007") ||
        take_prefix(text, "&nbsp;")) {
      plain += ' ';
    } else if (take_prefix(text, "\r\n") || take_prefix(text, "\r")) {
      plain += '\n';
    } else if (take_prefix(text, "\x1b[")) {
      text.remove_prefix(std::min(text.find_first_not_of("0123456789;"), text.size() - 1) + 1);
    } else {
      plain += text[0];
      text.remove_prefix(1);
    }
  }
  return plain;
}

// What each kind of report starts some lines with. The earlier kinds hold the words of the later ones.
std::vector<std::string_view> line_starts_in(std::string_view text) {
  const std::vector<std::string_view> kinds[] = {
      {kMarkdownTitle},
      {"\"platforms\"", "\"format\""},
      {"#PLATFORMS", "CL_DEVICE_NAME"},
      {"Number of platforms", "Number of devices", "Platform Name", "Device Name", "Device Type",
       "Max compute units", "Max clock frequency", "Platform #"}};
  for (const auto& starts : kinds) {
    if (std::ranges::any_of(starts, [&](std::string_view start) { return text.find(start) != kNowhere; }))
      return starts;
  }
  return {};
}

// A prefix without its blanks, and with a 0 for each number, which changes from line to line.
std::string pattern_of(std::string_view prefix) {
  std::string pattern;
  for (std::size_t i = 0; i < prefix.size(); ++i) {
    const bool goes_on = i > 0 && is_digit(prefix[i]) && is_digit(prefix[i - 1]);
    if (prefix[i] != ' ' && prefix[i] != '\t' && !goes_on) pattern += is_digit(prefix[i]) ? '0' : prefix[i];
  }
  return pattern;
}

std::string_view without_prefix(std::string_view line, std::string_view pattern) {
  std::string_view rest = line;
  for (const char wanted : pattern) {
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size()));
    const std::size_t digits = std::min(rest.find_first_not_of(kDigits), rest.size());
    // grep puts a dash in place of the colon before the lines around a match.
    const bool fits = rest.starts_with(wanted) || (wanted == ':' && rest.starts_with('-'));
    if (wanted == '0' ? digits == 0 : !fits) return line;
    rest.remove_prefix(wanted == '0' ? digits : 1);
  }
  if (!pattern.empty()) take_prefix(rest, " ");
  return rest;
}

struct Damage {
  std::string prefix;  // as a pattern
  bool is_collapsed = false;
};

Damage damage_to(const std::vector<std::string_view>& lines, const std::vector<std::string_view>& starts) {
  std::map<std::string, int> uses;
  int gaps = 0;
  for (const std::string_view line : lines) {
    for (const std::string_view start : starts) {
      const std::size_t at = line.find(start);
      if (at == kNowhere) continue;
      std::string_view prefix = trimmed(line.substr(0, at));
      if (start[0] == '"') take_suffix(prefix, "{");
      if (prefix.find('"') == kNowhere) ++uses[pattern_of(prefix)];
      const std::string_view rest = line.substr(at + start.size());
      if (rest.starts_with("  ") || rest.starts_with('\t')) ++gaps;
      if (rest.size() > 1 && rest[0] == ' ' && rest[1] != ' ' && rest[1] != ':') --gaps;
    }
  }
  const auto commonest = std::ranges::max_element(uses, {}, [](const auto& use) { return use.second; });
  return {commonest == uses.end() ? "" : commonest->first, gaps < 0};
}

// Of a line whose blanks were collapsed; 0 where no label is known.
std::size_t label_length(std::string_view line) {
  if (line.starts_with("CL_") || line.starts_with('#')) return std::min(line.find(' '), line.size());
  std::size_t longest = 0;
  const auto consider = [&](std::string_view label) {
    if (line.starts_with(label) && (line.size() == label.size() || line[label.size()] == ' '))
      longest = std::max(longest, label.size());
  };
  for (const ClinfoTerm& term : kClinfoLabels) consider(term.printed);
  consider("Number of platforms");
  consider("Number of devices");
  // A label of one word, such as "Global", also starts many that are not known here.
  const bool is_word = line.substr(0, longest).find(' ') == kNowhere;
  if (longest > 0 && (!is_word || line.find_first_of(kDigits) == longest + 1)) return longest;
  return line.ends_with(" Yes") || line.ends_with(" No") ? line.rfind(' ') : 0;
}

}  // namespace

std::string unpasted(std::string_view text) {
  const std::string plain = with_plain_characters(text);
  const std::vector<std::string_view> lines = split_at(plain, "\n");
  const Damage damage = damage_to(lines, line_starts_in(plain));
  std::string result;
  for (const std::string_view whole : lines) {
    const std::string_view line = without_prefix(whole, damage.prefix);
    const std::size_t indent = std::min(line.find_first_not_of(' '), line.size());
    const std::size_t label = damage.is_collapsed ? label_length(line.substr(indent)) : 0;
    result.append(line.substr(0, indent + label)).append(label > 0 ? " " : "");
    result.append(line.substr(indent + label)) += '\n';
  }
  result.pop_back();
  return result;
}

}  // namespace clscope
