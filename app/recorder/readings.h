// Copies of a launch's memory at one moment, on their way from the device into the capture.
#pragma once

#include <span>

#include "app/recorder/memories.h"
#include "app/recorder/queues.h"

namespace clscope::recorder {

struct Readings {
  struct Reading {
    std::shared_ptr<Memory> memory;
    std::unique_ptr<char[]> bytes;  // NOLINT(*-avoid-c-arrays): not to be filled with zeros first
    cl_event done = nullptr;
  };

  // Enqueues a read of each, behind `waits`. `complete` is false where the driver refused one.
  Readings(Id launch, bool after, std::shared_ptr<Queue> queue,
           const std::vector<std::shared_ptr<Memory>>& memories, std::span<const cl_event> waits);
  // Only once they have finished.
  ~Readings();
  Readings(const Readings&) = delete;
  Readings& operator=(const Readings&) = delete;

  bool have_finished() const;
  // Gives the budget back for what was in the capture already.
  void store() const;

  Id launch;
  bool after;
  std::shared_ptr<Queue> queue;
  cl_event follows = nullptr;  // the launch's event, to be compared only
  std::vector<std::pair<cl_event, int>>
      added_references;  // how the reads changed the driver's count on awaited events
  bool complete = true;
  std::vector<Reading> reads;
};

}  // namespace clscope::recorder
