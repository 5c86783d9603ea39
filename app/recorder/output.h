// Where the recorder's records and blobs go: the capture file, through a chunk for each thread.
#pragma once

#include <mutex>
#include <string_view>

#include "app/recorder/quick_clock.h"
#include "engine/capture/format/live_file.h"

namespace clscope::recorder {

using namespace capture;  // NOLINT(google-build-using-namespace): the recorder is the format's writer

struct Driver;

struct ThreadState {
  RecordWriter writer;
  QuickClock clock;
  const Driver* inside = nullptr;  // the driver whose function the thread is in
  bool introduced = false;
};
extern constinit thread_local ThreadState this_thread;

// The recorder's objects are never destroyed, since the program may call OpenCL from its own destructors.
extern constinit LiveFile* file;

// Opens the file that the environment names. False where there is none, or its recording has ended.
bool start_output();

// Guards all that the recorder knows. It is never held while a driver is called.
extern constinit std::mutex state_mutex;

// This process's id in the capture. The thread's first records say who it is.
Id introduce_thread(ThreadState& thread);

// Whether the recording has not ended, though it may be paused or not have begun.
inline bool may_record() { return file->state() < State::Stopped; }

// These never take state_mutex.
void write_in_place(auto& record) {
  ThreadState& thread = this_thread;
  thread.writer.write(*file, introduce_thread(thread), record);
}
void write(auto record) { write_in_place(record); }

std::uint64_t hash_of(std::string_view bytes, std::uint64_t seed = 0);

// Stores the bytes unless this process has. Gives no digest where they do not fit.
struct StoredBlob {
  Digest digest;
  bool is_new = false;
};
StoredBlob store_blob(std::string_view bytes);

}  // namespace clscope::recorder
