// Reads the words that stand for a truth value or for a missing one.
#pragma once

#include <string_view>

#include "engine/import/cells/traits.h"
#include "engine/text/ascii.h"

namespace clscope {

// NULL in any column but one of text.
inline bool is_missing_marker(std::string_view text) {
  text = without_blanks(text);
  return text.find_first_not_of('-') == std::string_view::npos ||
         text.find_first_not_of('*') == std::string_view::npos ||
         is_one_of(text, {"na", "n/a", "n.a.", "#n/a", "<na>", "nan", "nat", "null", "(null)", "none", "nil",
                          "\\n", "?", ".", "..", "–", "—"});
}

// kTrue or kFalse with the spelling's trait, or kMisfit. 1, 0, on and off count only if `asked_for`.
inline Traits parse_boolean(std::string_view text, bool asked_for) {
  using namespace trait;
  text = without_blanks(text);
  if (equals_ignoring_case(text, "true")) return kTrue | kWord;
  if (equals_ignoring_case(text, "false")) return kFalse | kWord;
  if (equals_ignoring_case(text, "t")) return kTrue | kTrueFalseLetter;
  if (equals_ignoring_case(text, "f")) return kFalse | kTrueFalseLetter;
  if (is_one_of(text, {"yes", "y"})) return kTrue | kYesNo;
  if (is_one_of(text, {"no", "n"})) return kFalse | kYesNo;
  if (asked_for && is_one_of(text, {"1", "on"})) return kTrue;
  if (asked_for && is_one_of(text, {"0", "off"})) return kFalse;
  return kMisfit;
}

}  // namespace clscope
