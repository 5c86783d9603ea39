// Imports a fuzzer's bytes as a file.
#pragma once

#include <cstdint>
#include <span>

#include "engine/import/import_options.h"

namespace clscope::test {

// The last byte picks one of `settings`, or none. Aborts unless blocks of a few bytes give the same
// table as one large block, or both are refused.
void import_fuzzed(std::span<const std::uint8_t> bytes, std::span<const ImportSetting> settings);

}  // namespace clscope::test
