// All that decides a build's result, its key, and what tells two builds apart.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clscope {

struct IncludedFile {
  std::string path;
  std::string digest;  // of its contents

  bool operator==(const IncludedFile&) const = default;
};

struct BuildIdentity {
  std::string routine;
  std::string precision;
  std::string device;
  std::string driver;  // the platform's name and version, the device's version and the driver's
  std::string options;
  std::string source_digest;
  std::vector<IncludedFile> includes;

  bool operator==(const BuildIdentity&) const = default;
};

// 128 bits as 32 hexadecimal digits.
std::string digest(std::string_view bytes);

// "<routine_prefix>-<digest of everything>": a routine's entries can be found by their names alone.
std::string key_of(const BuildIdentity& identity);
std::string routine_prefix(std::string_view routine);
bool is_key(std::string_view text);

// Why `wanted` has to be compiled, by the most alike of its routine's `earlier` builds (the latest
// first): "the source changed", "the options and the driver changed".
std::string reason_for_miss(const BuildIdentity& wanted, const std::vector<BuildIdentity>& earlier);

}  // namespace clscope
