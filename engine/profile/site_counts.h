// What the counting plugin for Oclgrind tells of one instruction, and the file in which it does.
#pragma once

#include <cstdint>
#include <iomanip>
#include <iostream>
#include <string>

namespace clscope {

// Names the file. Each kernel that ends replaces it, with a line for each instruction that was executed.
inline constexpr const char* kCountsVariable = "CLSCOPE_COUNTS";

// Doubles, since a sample is scaled to the whole launch.
struct WorkCounts {
  double bytes_read = 0, bytes_written = 0;  // of global memory and images
  double local_bytes = 0;                    // read or written
  double flops = 0;                          // a multiply-add is two
  double double_flops = 0;                   // among those
  double integer_ops = 0;                    // index arithmetic included
  double instructions = 0;                   // of the simulator

  void add(const WorkCounts& more, double times = 1) {
    for (const auto field : kFields) this->*field += more.*field * times;
  }
  double bytes() const { return bytes_read + bytes_written; }

  static constexpr double WorkCounts::*kFields[] = {
      &WorkCounts::bytes_read,   &WorkCounts::bytes_written, &WorkCounts::local_bytes, &WorkCounts::flops,
      &WorkCounts::double_flops, &WorkCounts::integer_ops,   &WorkCounts::instructions};
};

struct SiteCounts {
  std::string file;
  int line = 0;
  WorkCounts counts;
  bool scattered = false;   // neighbouring work-items use global addresses at no fixed distance
  std::int64_t stride = 0;  // or at this one, in bytes, where that leaves gaps
  bool walks = false;       // each work-item by itself goes through memory without gaps
};

inline std::ostream& operator<<(std::ostream& out, const SiteCounts& site) {
  out << std::setprecision(17) << std::quoted(site.file) << ' ' << site.line;
  for (const auto field : WorkCounts::kFields) out << ' ' << site.counts.*field;
  return out << ' ' << site.scattered << ' ' << site.stride << ' ' << site.walks << '\n';
}

inline std::istream& operator>>(std::istream& in, SiteCounts& site) {
  in >> std::quoted(site.file) >> site.line;
  for (const auto field : WorkCounts::kFields) in >> site.counts.*field;
  return in >> site.scattered >> site.stride >> site.walks;
}

}  // namespace clscope
