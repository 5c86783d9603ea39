// Sizes, times, counts and rates as people read them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace clscope {

std::string format_bytes(std::uint64_t bytes);  // "512 B", "64 KiB", "79.2 GiB"
std::string format_milliseconds(double time);   // "850 ns", "41.5 µs", "3.2 ms", "1.25 s", "2 min 5 s"
std::string format_count(std::uint64_t count);  // "6,433"
std::string format_share(double fraction);      // "0%", "<0.01%", "1.4%", "100%"
std::string format_rate(double value, std::string_view unit);  // (2.4e10, "B/s") gives "24 GB/s"

// "1 row", "6,433 rows"; the plural adds an s.
std::string format_count(std::uint64_t count, std::string_view noun);

// For an axis: "time (ms)", unless the name has the unit already.
std::string with_unit(const std::string& name, const std::string& unit);

}  // namespace clscope
