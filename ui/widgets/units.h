// The engine's human units as Qt strings.
#pragma once

#include <QString>

#include "engine/text/units.h"

namespace clscope {

inline QString to_qt(std::string_view text) {
  return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

inline QString bytes_text(std::uint64_t bytes) { return to_qt(format_bytes(bytes)); }
inline QString time_text(double milliseconds) { return to_qt(format_milliseconds(milliseconds)); }
inline QString count_text(std::uint64_t count) { return to_qt(format_count(count)); }
inline QString count_text(std::uint64_t count, std::string_view noun) {
  return to_qt(format_count(count, noun));
}
inline QString share_text(double fraction) { return to_qt(format_share(fraction)); }
inline QString rate_text(double value, std::string_view unit) { return to_qt(format_rate(value, unit)); }

}  // namespace clscope
