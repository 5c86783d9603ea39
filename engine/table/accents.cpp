#include "engine/table/accents.h"

#include <utf8proc.h>

#include <cstdlib>
#include <memory>

namespace clscope {
namespace {

// The limit of Unicode's stream-safe text. Ordering a run of marks takes quadratic time.
constexpr int kMostMarksInARow = 30;

// Combining accents, Hangul vowels and endings, and the voicing marks of kana.
bool joins_a_letter(utf8proc_int32_t c) {
  return (c >= 0x300 && c < 0x370) || (c >= 0x1161 && c < 0x11c3) || c == 0x3099 || c == 0x309a;
}

bool is_mark(utf8proc_int32_t c) {
  const utf8proc_category_t category = utf8proc_category(c);
  return category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_MC;
}

}  // namespace

std::optional<std::string> composed_accents(std::string_view text) {
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  bool has_accent = false;
  int marks = 0;
  for (utf8proc_ssize_t at = 0, size = 1; at < std::ssize(text); at += size) {
    utf8proc_int32_t c = bytes[at];
    size = c < 0x80 ? 1 : utf8proc_iterate(bytes + at, std::ssize(text) - at, &c);
    marks = c >= 0x300 && is_mark(c) ? marks + 1 : 0;
    if (size < 0 || marks > kMostMarksInARow) return std::nullopt;
    has_accent = has_accent || joins_a_letter(c);
  }
  if (!has_accent) return std::nullopt;
  utf8proc_uint8_t* result = nullptr;
  const auto size = utf8proc_map(bytes, std::ssize(text), &result,
                                 static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE));
  if (size < 0) return std::nullopt;
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(result, std::free);
  std::string composed(reinterpret_cast<const char*>(result), size);
  return composed == text ? std::nullopt : std::optional(std::move(composed));
}

}  // namespace clscope
