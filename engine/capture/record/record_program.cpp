#include "engine/capture/record/record_program.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <random>

#include "engine/capture/format/functions.h"
#include "engine/capture/format/live_file.h"
#include "engine/capture/record/guarded_program.h"
#include "engine/capture/record/packing.h"
#include "engine/capture/record/recorder_setup.h"
#include "engine/system/files/file_replacement.h"
#include "engine/text/units.h"

namespace clscope::capture {
namespace {

namespace fs = std::filesystem;

bool is_being_recorded(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  return file && flock(file.number(), LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

// The program's processes find the file by its name, so it has that from the start. An earlier capture of
// that name stands aside until the program is running.
class NewCapture {
 public:
  NewCapture(const fs::path& path, const FileHeader& header) : path_(path) {
    std::error_code ignored;
    if (fs::exists(path, ignored)) {
      if (!is_capture(path) && !(fs::is_regular_file(path, ignored) && fs::is_empty(path, ignored)))
        throw Error(path.string() + " exists and is not a capture, so it is not replaced");
      if (is_being_recorded(path))
        throw Error(path.string() + " is being recorded into; choose another --output");
      earlier_ = path.parent_path() /
                 fmt::format(".{}{}{:x}", path.filename().string(), kPartialFileMark, header.identity);
      if (rename(path.c_str(), earlier_.c_str()) != 0) throw_system_error("cannot replace " + path.string());
    }
    file_ = Descriptor(open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
    std::string head(reinterpret_cast<const char*>(&header), sizeof header);
    head.resize(kHeaderBytes);
    if (file_ && flock(file_.number(), LOCK_EX) == 0 && write_all(file_, head)) return;
    const int cause = errno;
    undo();
    throw_system_error("cannot write " + path.string(), cause);
  }
  ~NewCapture() {
    if (!kept_) undo();
  }
  NewCapture(const NewCapture&) = delete;
  NewCapture& operator=(const NewCapture&) = delete;

  void keep() {
    kept_ = true;
    unlink(earlier_.c_str());
  }

 private:
  void undo() const {
    if (file_) unlink(path_.c_str());
    rename(earlier_.c_str(), path_.c_str());
  }

  fs::path path_, earlier_;
  Descriptor file_;  // its lock says that the recording is live
  bool kept_ = false;
};

// clscope's own records.
class OwnRecords {
 public:
  explicit OwnRecords(const LiveFile& file) : file_(file) {}
  ~OwnRecords() { writer_.close(); }
  OwnRecords(const OwnRecords&) = delete;
  OwnRecords& operator=(const OwnRecords&) = delete;

  bool write(auto record) { return writer_.write(file_, 0, record); }

  bool describe_run(const std::vector<std::string>& command) {
    std::error_code ignored;
    bool written = writer_.make_room(file_, 0, 10 << 10);  // for all this, and for notes after a full disk
    written = written && write(record::Run{command, fs::current_path(ignored)});
    const auto describe = [&](FunctionId id, const char* name, std::string parameters) {
      std::erase(parameters, '-');
      written = written && write(record::Function{static_cast<Id>(id), name, parameters});
    };
#define CLSCOPE_DESCRIBE(name, handler, parameters) describe(FunctionId::name, #name, parameters);
    CLSCOPE_OPENCL_FUNCTIONS(CLSCOPE_DESCRIBE)
    return written;
  }

 private:
  const LiveFile& file_;
  RecordWriter writer_;
};

void open_live(LiveFile& file, const fs::path& path) {
  if (!file.open(path)) throw_system_error("cannot open " + path.string() + " as a capture");
}

}  // namespace

Exit record_program(const CaptureOptions& options, const AnswerRequest& answer) {
  std::error_code ignored;
  const fs::path path = fs::weakly_canonical(fs::absolute(options.output), ignored);
  FileHeader first = header_for(options);
  std::random_device random;
  first.identity = std::uniform_int_distribution<std::uint64_t>(1)(random);
  const Environment environment = recording_environment(path, first.identity);
  first.origin_ns = raw_clock_ns();
  NewCapture created(path, first);
  LiveFile file;
  open_live(file, path);
  OwnRecords records(file);
  if (!records.describe_run(options.command))
    throw Error("there is no room for a capture in " + path.string());

  std::optional<RequestServer> server;
  if (options.caches_builds || options.replaces_kernels) server.emplace(first.identity);
  GuardedProgram program(options.command, environment);
  created.keep();
  if (server) server->start(answer);
  FileHeader& header = file.header();
  header.program_id = program.id();
  std::string unrecorded;
  std::optional<Exit> exit;
  // A driver takes some tens of milliseconds to start, so one that comes without the recorder is seen.
  while (!(exit = program.wait(file.now() < 2'000'000'000 && header.processes == 0 ? 10 : 500))) {
    if (unrecorded.empty()) unrecorded = find_unrecorded_driver(program.id());
  }
  header.exit_status = exit->status;
  header.exit_signal = exit->signal;
  header.ended = file.now();
  server.reset();

  const int left_behind = file.state() < State::Stopped ? count_processes_of(header.identity) : 0;
  if (!unrecorded.empty()) {
    records.write(record::Note{unrecorded});
  } else if (header.processes == 0 && left_behind == 0) {
    records.write(record::Note{explain_absence(options.command.front())});
  }
  if (left_behind > 0) {
    records.write(
        record::Note{"The program left other processes running, and they were recorded until they ended."});
    return *exit;
  }
  file.set_state(State::Stopped);
  try {
    pack_capture(path);
  } catch (const std::exception& error) {
    records.write(record::Note{fmt::format("The capture stays uncompressed: {}.", error.what())});
  }
  return *exit;
}

void set_recording_state(const fs::path& path, State state) {
  LiveFile file;
  open_live(file, path);
  const State old = file.state();
  if (old >= State::Stopped) throw Error("the recording into " + path.string() + " has ended");
  if ((old == State::Recording) != (state == State::Recording))
    OwnRecords(file).write(record::Pause{file.now(), state != State::Recording});
  file.set_state(state);
}

void signal_recorded_program(const fs::path& path, int signal) {
  LiveFile file;
  if (is_being_recorded(path) && file.open(path) && file.header().ended == kNever &&
      file.header().program_id > 1)
    kill(static_cast<pid_t>(file.header().program_id), signal);
}

}  // namespace clscope::capture
