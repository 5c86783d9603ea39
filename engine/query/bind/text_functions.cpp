// The functions of a text and constants: its parts, tests for them, and regular expressions.
#include <fmt/format.h>
#include <re2/re2.h>

#include <array>

#include "engine/query/bind/call.h"
#include "engine/query/scalar/text.h"
#include "engine/table/accents.h"

namespace clscope::query {
namespace {

constexpr std::int64_t kFurthest = std::int64_t{1} << 32;  // beyond the end of any text
constexpr int kMostGroups = 9;

// Whether the result is NULL for every text.
bool has_null_constant(const Call& call) {
  const auto constants = std::span(call.arguments).subspan(1);
  if (!std::ranges::all_of(constants, &Expression::is_constant)) {
    call.pool.unsupported(
        fmt::format("{} with a further argument that is not a constant is not supported", call.name));
  }
  return std::ranges::any_of(constants, &Expression::is_null);
}

std::string text_at(const Call& call, std::size_t position) {
  if (position >= call.arguments.size()) return "";
  const auto* text = std::get_if<std::string>(&call.arguments[position]->constant);
  if (text == nullptr) call.pool.refuse(fmt::format("{} takes text as argument {}", call.name, position + 1));
  return call.arguments[0]->composed ? composed_accents(*text).value_or(*text) : *text;
}

std::int64_t whole_at(const Call& call, std::size_t position, std::int64_t otherwise) {
  if (position >= call.arguments.size()) return otherwise;
  const auto* number = std::get_if<Decimal>(&call.arguments[position]->constant);
  if (number == nullptr || number->scale != 0)
    call.pool.refuse(fmt::format("{} takes a whole number as argument {}", call.name, position + 1));
  return static_cast<std::int64_t>(std::clamp<Int128>(number->digits, -kFurthest, kFurthest));
}

using OfText = std::function<Value(const std::string&)>;

template <Type kType, OfText (*kMake)(const Call&)>
Expr tabulated(Call& call) {
  call.arguments[0] = call.text();
  if (has_null_constant(call)) return call.pool.null(kType);
  return call.pool.make({.op = Op::OfText,
                         .type = kType,
                         .operands = call.arguments,
                         .text = call.name,
                         .function = kMake(call)});
}

// As a LIKE, a prefix is a range of codes.
template <bool kAtStart, bool kAtEnd>
Expr holds_part(Call& call) {
  Expr text = call.text();
  if (has_null_constant(call)) return call.pool.null(Type::Boolean);
  const std::string pattern =
      std::string(kAtStart ? 0 : 1, kAnyRun) + text_at(call, 1) + std::string(kAtEnd ? 0 : 1, kAnyRun);
  return call.pool.make({.op = Op::Like, .type = Type::Boolean, .operands = {text}, .text = pattern});
}

OfText make_substring(const Call& call) {
  return [start = whole_at(call, 1, 1), length = whole_at(call, 2, 2 * kFurthest)](const std::string& text) {
    return substring(text, start, length);
  };
}

OfText make_trim(const Call& call) {
  const auto characters = call.arguments.size() > 1 ? std::optional(text_at(call, 1)) : std::nullopt;
  return [characters, front = call.name != "rtrim", back = call.name != "ltrim"](const std::string& text) {
    return stripped(text, characters, front, back);
  };
}

OfText make_replace(const Call& call) {
  return [old_part = text_at(call, 1), new_part = text_at(call, 2)](const std::string& text) {
    return replaced(text, old_part, new_part);
  };
}

OfText make_split_part(const Call& call) {
  return [separator = text_at(call, 1), part = whole_at(call, 2, 1)](const std::string& text) {
    return split_part(text, separator, part);
  };
}

// DuckDB's expressions are RE2's too.
std::shared_ptr<const RE2> pattern_of(const Call& call, std::size_t options_at) {
  RE2::Options options(RE2::Quiet);
  for (const char letter : text_at(call, options_at)) {
    if (letter == 'c' || letter == 'i') {
      options.set_case_sensitive(letter == 'c');
    } else if (letter == 's' || letter == 'm' || letter == 'n' || letter == 'p') {
      options.set_dot_nl(letter == 's');
    } else if (letter == 'l') {
      options.set_literal(true);
    } else if (letter != 'g' || call.name != "regexp_replace") {
      call.pool.refuse(call.name + " takes the options c, i, l, m, n, p and s, and regexp_replace also g");
    }
  }
  auto pattern = std::make_shared<const RE2>(text_at(call, 1), options);
  if (!pattern->ok()) call.pool.refuse("this is not a regular expression: " + pattern->error());
  return pattern;
}

OfText make_match(const Call& call) {
  return [pattern = pattern_of(call, 2), whole = call.name == "regexp_full_match"](const std::string& text) {
    return whole ? RE2::FullMatch(text, *pattern) : RE2::PartialMatch(text, *pattern);
  };
}

OfText make_extract(const Call& call) {
  const auto group = static_cast<int>(std::clamp<std::int64_t>(whole_at(call, 2, 0), -1, kMostGroups + 1));
  if (group < 0 || group > kMostGroups) call.pool.refuse("regexp_extract takes a group from 0 to 9");
  return [pattern = pattern_of(call, 3), group](const std::string& text) {
    std::array<re2::StringPiece, kMostGroups + 1> groups;
    const bool found = pattern->Match(text, 0, text.size(), RE2::UNANCHORED, groups.data(), group + 1);
    return found ? std::string(groups.at(group)) : "";
  };
}

OfText make_regexp_replace(const Call& call) {
  const auto pattern = pattern_of(call, 3);
  const std::string rewrite = text_at(call, 2);
  if (std::string fault; !pattern->CheckRewriteString(rewrite, &fault))
    call.pool.refuse("this replacement does not fit its regular expression: " + fault);
  return [pattern, rewrite, everywhere = text_at(call, 3).find('g') != std::string::npos](std::string text) {
    everywhere ? void(RE2::GlobalReplace(&text, *pattern, rewrite))
               : void(RE2::Replace(&text, *pattern, rewrite));
    return text;
  };
}

}  // namespace

std::span<const Function> text_functions() {
  static const std::vector<Function> known{
      {{"substring", "substr"}, 2, 3, tabulated<Type::Text, make_substring>},
      {{"trim", "ltrim", "rtrim"}, 1, 2, tabulated<Type::Text, make_trim>},
      {{"replace"}, 3, 3, tabulated<Type::Text, make_replace>},
      {{"split_part"}, 3, 3, tabulated<Type::Text, make_split_part>},
      {{"starts_with", "prefix"}, 2, 2, holds_part<true, false>},
      {{"ends_with", "suffix"}, 2, 2, holds_part<false, true>},
      {{"contains"}, 2, 2, holds_part<false, false>},
      {{"regexp_matches", "regexp_full_match"}, 2, 3, tabulated<Type::Boolean, make_match>},
      {{"regexp_extract"}, 2, 4, tabulated<Type::Text, make_extract>},
      {{"regexp_replace"}, 3, 4, tabulated<Type::Text, make_regexp_replace>},
  };
  return known;
}

}  // namespace clscope::query
