#include "app/recorder/call.h"

#include "app/recorder/stacks.h"

namespace clscope::recorder {
namespace {

// Room for the record of any call.
constexpr std::size_t kCallBytes = 18 * kLongestNumber;

}  // namespace

bool Call::is_in_stretch() {
  const Time now = file->now();
  if (now >= file->header().until) file->set_state(State::Stopped);
  return now >= file->header().from && now < file->header().until;
}

// The chunk's header names the call until its record is written, so a crash or a hang in it shows.
void Call::mark_open() {
  if (thread_.writer.chunk() == nullptr) introduce_thread(thread_);
  started = thread_.clock.now(*file);
  ChunkHeader* chunk = thread_.writer.chunk();
  if (chunk == nullptr) return;
  if (!std::exchange(open_, true)) {
    outer_function_ = chunk->open_function;
    outer_since_ = chunk->open_since;
  }
  chunk->open_since = started;
  chunk->open_function = function_;
}

[[gnu::flatten]] void Call::commit() {
  if (!std::exchange(recording, false)) return;
  if (!succeeded() && stack == 0) stack = current_stack();
  RecordWriter& writer = thread_.writer;
  const Id process = introduce_thread(thread_);
  if (writer.make_room(*file, process, kCallBytes)) {
    record::Call call{function_,
                      writer.after_previous_call(started),
                      ended - started,
                      status,
                      made,
                      command,
                      stack,
                      std::string_view(argument_bytes_.data(), arguments_.at)};
    writer.write(*file, process, call);
  } else {
    ++std::atomic_ref(file->header().dropped);
  }
  if (ChunkHeader* chunk = writer.chunk(); chunk != nullptr && open_) {
    chunk->open_function = outer_function_;
    chunk->open_since = outer_since_;
  }
}

}  // namespace clscope::recorder
