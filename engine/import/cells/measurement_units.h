// The units that tools write after a number, and how those of one quantity convert.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace clscope {

struct MeasurementUnit {
  std::string name;           // "us", also for µs and usecond
  std::string_view quantity;  // the name of its unit without a prefix
  std::uint64_t size = 1;     // in the quantity's smallest unit
};

// Null for a spelling that is not known.
const MeasurementUnit* unit_named(std::string_view spelling);

// The largest unit in which each of these is a whole number: ms for ms and s, B for kB and KiB. Null if they
// measure different things.
const MeasurementUnit* common_unit(std::span<const MeasurementUnit* const> units);

// For a cell in a row of units, which also has such as "[ms]", "%" and "inst/cycle".
bool looks_like_unit(std::string_view cell);

// "W" for "power.draw [W]" and "Time (ms)"; often empty.
std::string_view unit_in_name(std::string_view name);

}  // namespace clscope
