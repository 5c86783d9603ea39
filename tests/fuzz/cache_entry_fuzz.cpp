// Any bytes as a cache entry: they are refused with an Error, or survive being written again.
#include <xxhash.h>

#include <cstdlib>
#include <cstring>
#include <optional>

#include "engine/cache/cache_record.h"

namespace {

using namespace clscope;

// A fuzzer cannot guess a checksum, so it would never get past them on its own.
std::string with_right_checksums(std::string bytes) {
  constexpr std::size_t kFirstSection = 12;
  constexpr std::size_t kSectionHead = 16;
  for (std::size_t at = kFirstSection; at + kSectionHead <= bytes.size();) {
    std::uint64_t length = 0;
    std::memcpy(&length, &bytes[at], sizeof length);
    if (length > bytes.size() - at - kSectionHead) break;
    const std::uint64_t checksum = XXH3_64bits(bytes.data() + at + kSectionHead, length);
    std::memcpy(&bytes[at + sizeof length], &checksum, sizeof checksum);
    at += kSectionHead + length;
  }
  return bytes;
}

void check(std::string_view bytes) {
  std::optional<CacheSummary> summary;
  try {
    summary = decode_summary(bytes.substr(0, summary_end(bytes.substr(0, kRecordHeadBytes))));
  } catch (const Error&) {
    summary.reset();
  }
  try {
    const CacheRecord record = decode_record(bytes);
    const std::string again = encode_record(record);
    const bool is_newest = bytes[8] == kCacheFormatVersion;
    if (again != (is_newest ? std::string(bytes) : encode_record(decode_record(again)))) std::abort();
    if (record.summary != summary) std::abort();
    if (!is_key(key_of(record.summary.identity))) std::abort();
    reason_for_miss({.routine = record.summary.identity.routine}, {record.summary.identity});
    is_text(record.binary);
  } catch (const Error&) {
    return;
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  check(bytes);
  check(with_right_checksums(std::string(bytes)));
  return 0;
}
