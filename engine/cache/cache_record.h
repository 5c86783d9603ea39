// One built program as the cache keeps it, and its stored form (see docs/formats.md).
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "engine/cache/build_identity.h"
#include "engine/cache/program_source.h"
#include "engine/opencl/program.h"

namespace clscope {

// Version 1, which is still read, lacks the section of machine code.
constexpr std::uint32_t kCacheFormatVersion = 2;

// The part of an entry that a listing needs.
struct CacheSummary {
  BuildIdentity identity;
  std::string reason;  // why it was compiled: "the source changed"
  double build_ms = 0;
  std::uint64_t binary_bytes = 0;

  bool operator==(const CacheSummary&) const = default;
};

struct CacheRecord {
  CacheSummary summary;
  std::string source;
  std::string folder;
  ProgramFacts facts;
  std::string binary;
  std::string machine_code;  // see Program::machine_code(); usually empty

  ProgramSource program_source() const;
  bool operator==(const CacheRecord&) const = default;
};

std::string encode_record(const CacheRecord& record);

// Both throw an Error that completes "the entry ...": "is truncated". A summary needs only the start.
CacheRecord decode_record(std::string_view bytes);
CacheSummary decode_summary(std::string_view bytes);

// How many bytes decode_summary() needs, from the first kRecordHeadBytes.
constexpr std::size_t kRecordHeadBytes = 28;
std::uint64_t summary_end(std::string_view head);

// Whether a binary is text that a person can read, as NVIDIA's PTX is.
bool is_text(std::string_view binary);

}  // namespace clscope
