// A capture's records as they lie in its chunks, before they are put in order and linked to each other.
#pragma once

#include <vector>

#include "engine/capture/capture.h"

namespace clscope::capture {

class ChunkFile;

template <class R>
struct OfProcess {
  R record;
  Index process = 0;
};

// Until they are linked, a command's ids stand here, beside its place in the capture.
struct CommandIds {
  Id id = 0, queue = 0;
  Id first = 0, second = 0;  // a launch's kernel and arguments; a transfer's source and target
};

struct Gathered {
  Capture capture;  // with what refers to nothing else, and the calls and commands in the file's order
  std::vector<CommandIds> launch_ids, transfer_ids;
  std::vector<record::BuildEnd> build_ends;
  std::vector<OfProcess<record::Device>> devices;
  std::vector<OfProcess<record::Queue>> queues;
  std::vector<OfProcess<record::Kernel>> kernels;
  std::vector<record::KernelLimits> limits;
  std::vector<record::Release> releases;
  std::vector<std::pair<Id, const char*>> arguments;
  std::vector<record::DeviceTimes> times;
  std::vector<record::Snapshot> snapshots;
  std::vector<record::Replacement> replacements;
  std::vector<record::Pause> pauses;
  bool damaged = false;
};

Gathered gather_records(ChunkFile& file, const Progress& progress);

// Sorts everything by time, and turns ids into indices.
void link_records(Gathered& gathered);

// No sum of a few times overflows if each is within this, which is 36 years.
inline constexpr Time kLongestTime = Time{1} << 60;
constexpr Time sane(Time time) { return time < 0 ? 0 : time > kLongestTime ? kLongestTime : time; }

}  // namespace clscope::capture
