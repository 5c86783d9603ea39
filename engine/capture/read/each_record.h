// Walks the records of a chunk.
#pragma once

#include <string_view>
#include <utility>

#include "engine/capture/format/encoding.h"
#include "engine/capture/format/records.h"

namespace clscope::capture {

// Calls `visit(record, where its fields start)` for each. False where the rest of the chunk made no sense.
template <class Visit>
bool each_record(std::string_view bytes, Visit&& visit) {
  Decoder decoder(bytes);
  const auto read = [&]<class R>(R record) {
    const char* start = decoder.at;
    record.fields(decoder);
    if (!decoder.failed) visit(record, start);
    return !decoder.failed;
  };
  const auto read_tagged = [&]<std::size_t... kTags>(std::uint64_t tag, std::index_sequence<kTags...>) {
    return ((tag == kTags && read(std::variant_alternative_t<kTags, Record>())) || ...);
  };
  while (decoder.at != decoder.end) {
    if (!read_tagged(decoder.next(), std::make_index_sequence<std::variant_size_v<Record>>())) return false;
  }
  return true;
}

}  // namespace clscope::capture
