// Keeps a launch's buffers and images from before and after it, for replay.
//
// The reads are enqueued behind the launch's own wait list and never block. The recorder then waits for them
// for a second at most, and not at all while a user event is pending, since they may depend on something that
// this very thread has yet to do. Until reads have finished, whatever follows their launch also follows them.
#pragma once

#include <span>

#include "app/recorder/commands.h"
#include "app/recorder/kernels.h"

namespace clscope::recorder {

struct Readings;

// Does nothing unless this launch is one that the user asked for.
class SnapshotTaker {
 public:
  // Enqueues the reads from before, and has the command wait for them.
  SnapshotTaker(Kernel& kernel, Id launch, Enqueue& command);
  ~SnapshotTaker();
  SnapshotTaker(const SnapshotTaker&) = delete;
  SnapshotTaker& operator=(const SnapshotTaker&) = delete;

  // Once the driver has accepted the launch; then finish().
  void read_afterwards();
  void finish();

 private:
  void start();

  Kernel& kernel_;
  Id launch_;
  Enqueue& command_;
  bool launched_ = false;
  bool is_first_ = false;
  std::shared_ptr<Readings> before_, after_;
};

void store_finished_snapshots();
// The unfinished reads that follow those launches, each with a reference for the caller to release.
std::vector<cl_event> snapshots_after(std::span<const cl_event> launches);
// For when the program has learnt that those launches have finished, or may free that memory's storage.
void await_snapshots_after(std::span<const cl_event> launches);
void await_snapshots_of(const Memory& memory);
// How many more references the driver holds on an unfinished event because snapshots wait for it.
int references_of_snapshots(cl_event event);
// In a forked child.
void forget_snapshots();

cl_event create_user_event(Call& call, CLSCOPE_REAL(clCreateUserEvent) real, cl_context context,
                           cl_int* status);
cl_int set_user_event(Call& call, CLSCOPE_REAL(clSetUserEventStatus) real, cl_event event, cl_int state);

}  // namespace clscope::recorder
