// What a tuning may vary: macros and a work-group size, under requirements.
#pragma once

#include <set>

#include "engine/job/progress.h"
#include "engine/launch/launch.h"

namespace clscope {

// A keyword of OpenCL C, and so no macro's name: its values are work-group sizes, such as 16x8.
inline constexpr std::string_view kLocalSizeName = "local";

struct Tunable {
  std::string name;
  std::vector<std::string> values;
};

struct TuneSpace {
  std::vector<Tunable> tunables;
  std::vector<std::string> requirements;  // integer expressions, none of which may be zero
  std::size_t step = 0;                   // whose work-group size "local" is
};

// For each tunable, the place of one of its values.
using Configuration = std::vector<std::uint16_t>;

// "TS=8,16,32", "UNROLL=1..4" or "local=8x8,16x16"; "local" may stand alone. Throws LaunchError.
Tunable parse_tunable(std::string_view text);

Texts values_of(const TuneSpace& space, const Configuration& configuration);

// Those that meet the requirements, the first tunable changing slowest. `symbols` are the launch's own.
// Throws LaunchError where there are none, or too many to list.
std::vector<Configuration> allowed_configurations(const TuneSpace& space, Symbols symbols,
                                                  const Progress& progress = {});

// With the macros among every program's options, in place of earlier definitions. Sizes stay expressions.
Launch with_values(Launch launch, const Texts& values, std::size_t step);

// The identifiers in a text.
std::set<std::string> names_in_text(std::string_view text);

// Whether the text has one of the names, or a symbol that stands for such a text.
bool depends_on(std::string_view text, const std::set<std::string>& names, const Symbols& symbols);

}  // namespace clscope
