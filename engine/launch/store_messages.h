// What clscope says to the child that compiles and stores a recorded program's builds.
//
// The child answers each EntryOrder with Accepted once it has marked the entry, so that other processes wait
// for it, and works through them in turn. After NoMoreEntries it finishes by itself.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace clscope {

inline constexpr std::string_view kStoreTask = "store";

struct EntryOrder {
  static constexpr std::string_view kKind = "entry";
  std::string library;        // of the driver
  std::string device_driver;  // how the device's Context::driver_identity() starts
  std::string record;  // an encoded CacheRecord without a binary. Its folder is the program's working folder.
};

struct NoMoreEntries {
  static constexpr std::string_view kKind = "no more";
};

struct Accepted {
  static constexpr std::string_view kKind = "accepted";
};

void serialize(auto& archive, EntryOrder& s) { archive(s.library, s.device_driver, s.record); }
void serialize(auto& /*archive*/, NoMoreEntries& /*s*/) {}
void serialize(auto& /*archive*/, Accepted& /*s*/) {}

}  // namespace clscope
