// What a call costs the host through raw C, through OpenCL-CLHPP and through the engine's handles.
#pragma once

#include <string>
#include <vector>

#include "engine/job/progress.h"

namespace clscope {

class Context;
class ProgramCache;

// Nanoseconds a call: the median of many batches, with the quartiles around it.
struct CallTime {
  double median = 0;
  double low = 0;
  double high = 0;
};

struct OverheadCase {
  std::string name;   // "set_arguments" or "enqueue"
  std::string title;  // "Set six arguments"
  CallTime raw_c;
  CallTime clhpp;
  CallTime handles;

  double ratio() const { return handles.median / raw_c.median; }
};

struct Overhead {
  std::string device;
  std::vector<OverheadCase> cases;
};

// Takes about a second. The three ways take turns, so that a change of load hits them alike.
Overhead measure_overhead(const Context& context, ProgramCache& cache, const Progress& progress = {});

}  // namespace clscope
