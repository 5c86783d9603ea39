#include "engine/text/encoding.h"

#include <fmt/core.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

#include <array>
#include <span>

#include "engine/job/error.h"
#include "engine/text/ascii.h"
#include "engine/text/utf8.h"

namespace clscope {
namespace {

// On ICU's scale to 100. It gives UTF-8 15 for plain ASCII, and 25 where some bytes are not UTF-8. Its
// guesses among the encodings of one byte rest on prose, are wrong for most tables, and never reach 100. A
// buffer of small integers passes for UTF-32.
bool is_convincing(std::string_view encoding, int confidence) {
  if (encoding == kUtf8) return confidence != 25;
  return encoding.starts_with("utf-16") ? confidence >= 50 : confidence == 100 && !is_unicode(encoding);
}

icu::LocalUConverterPointer strict_converter(std::string_view encoding) {
  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUConverterPointer converter(ucnv_open(std::string(encoding).c_str(), &status));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  ucnv_setFromUCallBack(converter.getAlias(), UCNV_FROM_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  if (U_FAILURE(status) != 0) {
    throw Error(
        fmt::format("The encoding \"{}\" is unknown. Names such as windows-1251 or shift_jis are known.",
                    printable_line(encoding)));
  }
  return converter;
}

}  // namespace

std::string encoding_of(std::string_view bytes, bool is_whole) {
  if (ascii_length(bytes) == bytes.size() && bytes.find('\0') == std::string_view::npos)
    return std::string(kUtf8);
  // ICU overlooks a broken character at the very end.
  const std::string sample = std::string(bytes) + (is_whole ? "\n" : "");
  const auto size = static_cast<std::int32_t>(sample.size());
  UErrorCode status = U_ZERO_ERROR;
  if (const char* marked = ucnv_detectUnicodeSignature(sample.data(), size, nullptr, &status))
    return lower_case(marked);
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), sample.data(), size, &status);
  std::int32_t count = 0;
  const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
  for (const UCharsetMatch* match : std::span(matches, count)) {
    std::string encoding = lower_case(ucsdet_getName(match, &status));
    if (is_convincing(encoding, ucsdet_getConfidence(match, &status))) return encoding;
  }
  return std::string(kWindows1252);
}

struct Converter::State {
  icu::LocalUConverterPointer from;
  icu::LocalUConverterPointer to;
  std::array<UChar, 4096> pivot{};
  UChar* pivot_read = pivot.data();
  UChar* pivot_written = pivot.data();
};

Converter::Converter(std::string_view from, std::string_view to)
    : state_(new State{strict_converter(from), strict_converter(to)}) {}

Converter::~Converter() = default;

bool Converter::append(std::string& converted, std::string_view piece, bool is_last) {
  State& state = *state_;
  const char* in = piece.empty() ? "" : piece.data();
  const char* const end = in + piece.size();
  UErrorCode status = U_BUFFER_OVERFLOW_ERROR;
  while (status == U_BUFFER_OVERFLOW_ERROR) {
    const std::size_t kept = converted.size();
    converted.resize(kept + (end - in) + 4096);
    char* out = converted.data() + kept;
    status = U_ZERO_ERROR;
    ucnv_convertEx(state.to.getAlias(), state.from.getAlias(), &out, converted.data() + converted.size(), &in,
                   end, state.pivot.data(), &state.pivot_read, &state.pivot_written,
                   state.pivot.data() + state.pivot.size(), 0, static_cast<UBool>(is_last), &status);
    converted.resize(out - converted.data());
  }
  return U_SUCCESS(status) != 0;
}

std::string decoded(std::string_view bytes) {
  const std::string encoding = encoding_of(bytes);
  std::string text;
  if (!Converter(encoding, kUtf8).append(text, bytes, true))
    throw Error(fmt::format("its line {} is not {} text", std::ranges::count(text, '\n') + 1, encoding));
  return text.erase(0, text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

std::string encoded_like(std::string_view text, std::string_view original) {
  const std::string encoding = encoding_of(original);
  std::string start;
  Converter(encoding, kUtf8).append(start, original.substr(0, 4), false);
  std::string bytes;
  Converter converter(kUtf8, encoding);
  if (!converter.append(bytes, start.starts_with(kByteOrderMark) ? kByteOrderMark : "", false) ||
      !converter.append(bytes, text, true))
    throw Error("the text cannot be written as " + encoding + ", the file's encoding");
  return bytes;
}

}  // namespace clscope
