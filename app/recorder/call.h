// One OpenCL call of the program's, on its way to the driver and into the capture.
#pragma once

#include <cerrno>
#include <tuple>
#include <type_traits>

#include "app/recorder/drivers.h"
#include "app/recorder/output.h"

namespace clscope::recorder {

template <class T>
std::uint64_t number_of(T value) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<std::uintptr_t>(value);
  } else {
    return static_cast<std::uint64_t>(value);
  }
}

class Call {
 public:
  Call(ThreadState& thread, const Driver* driver, Id function)
      : thread_(thread), outer_driver_(std::exchange(thread.inside, driver)), function_(function) {
    const FileHeader& header = file->header();
    const State state = file->state();
    recording = state == State::Recording;
    if (state > State::Stopped) ++std::atomic_ref(file->header().dropped);
    if (recording && (header.from != 0 || header.until != kNever)) recording = is_in_stretch();
  }
  ~Call() {
    thread_.inside = outer_driver_;
    errno = users_errno_;
  }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  static constexpr int kMostArguments = 8;
  void add_argument(auto value) { arguments_.number(number_of(value)); }

  // Calls the driver between two stamps of the clock. Of several tries, the last one counts.
  template <class R, class... P>
  R forward(R (*real)(P...), std::type_identity_t<P>... arguments) {
    if constexpr (std::is_void_v<R>) {
      begin();
      real(arguments...);
      end(CL_SUCCESS);
    } else if constexpr (std::is_pointer_v<R>) {
      std::tuple all(arguments...);
      auto& last = std::get<sizeof...(P) - 1>(all);
      cl_int code = CL_SUCCESS;
      const cl_int* given = &code;
      if constexpr (std::is_same_v<decltype(last), cl_int*&>) given = last = last == nullptr ? &code : last;
      begin();
      R object = std::apply(real, all);
      end(*given);
      made = result = number_of(object);
      return object;
    } else {
      begin();
      const R returned = real(arguments...);
      end(std::is_same_v<R, cl_int> ? static_cast<cl_int>(returned) : CL_SUCCESS);
      result = number_of(returned);
      return returned;
    }
  }

  // Writes the call's record, once. A handler that goes on to wait for something calls it first.
  void commit();

  bool succeeded() const { return status == CL_SUCCESS; }

  enum class Stage : std::uint8_t { Before, InDriver, After };
  Stage stage = Stage::Before;
  bool recording = false;
  Time started = 0, ended = 0;  // if it is recording
  cl_int status = CL_SUCCESS;
  std::uint64_t result = 0;  // what the driver returned
  Handle made = 0;
  Id command = 0;
  Id stack = 0;

 private:
  static bool is_in_stretch();

  void begin() {
    stage = Stage::InDriver;
    if (recording) mark_open();
    errno = users_errno_;
  }
  void end(cl_int returned) {
    users_errno_ = errno;
    if (recording) ended = thread_.clock.now(*file);
    status = returned;
    stage = Stage::After;
  }
  void mark_open();

  ThreadState& thread_;
  const Driver* outer_driver_;
  Id function_;
  int users_errno_ = errno;
  bool open_ = false;
  std::uint64_t outer_function_ = 0;  // of the call that a callback has interrupted
  Time outer_since_ = 0;
  std::array<char, kMostArguments * kLongestNumber>
      argument_bytes_;  // NOLINT(*-member-init): written before it is read
  Encoder arguments_{argument_bytes_.data()};
};

// Runs `handle(Call&)`. The program gets the driver's answer whatever happens to the recorder: `plainly`
// calls the driver alone.
template <class Handler, class Plainly>
auto enter(const Driver* driver, Id function, Handler handle, Plainly plainly) -> decltype(plainly()) {
  using R = decltype(plainly());
  ThreadState& thread = this_thread;
  // One driver that is layered on another is not the program.
  if (thread.inside != nullptr && thread.inside != driver) return plainly();
  Call call(thread, driver, function);
  try {
    if constexpr (std::is_void_v<R>) {
      handle(call);
      return call.commit();
    } else {
      const R result = handle(call);
      call.commit();
      return result;
    }
  } catch (const std::exception&) {
    if (call.stage == Call::Stage::InDriver) throw;  // from the program's own callback
    file->set_state(State::OutOfMemory);
  }
  if (call.stage == Call::Stage::Before) return plainly();
  if constexpr (std::is_pointer_v<R>) {
    return reinterpret_cast<R>(call.result);
  } else {
    return static_cast<R>(call.result);
  }
}

// The handler of a function that needs nothing but its record.
auto pass(Call& call, auto real, auto... arguments) { return call.forward(real, arguments...); }

// The type of a function of the dispatch table.
#define CLSCOPE_REAL(name) decltype(cl_icd_dispatch::name)

}  // namespace clscope::recorder
