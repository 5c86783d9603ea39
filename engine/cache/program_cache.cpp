#include "engine/cache/program_cache.h"

#include <map>
#include <mutex>

#include "engine/console/console.h"
#include "engine/job/stopwatch.h"
#include "engine/opencl/handles.h"

namespace clscope {

struct ProgramCache::State {
  Console* console = nullptr;
  std::filesystem::path folder;
  bool verbose = false;
  std::mutex mutex;
  std::map<std::pair<cl_context, std::string>, std::shared_ptr<const Program>> programs;
  ProgramCounts counts;
};

ProgramCache::ProgramCache(Console* console, std::filesystem::path folder)
    : state_(std::make_unique<State>()) {
  state_->console = console;
  state_->folder = std::move(folder);
}
ProgramCache::~ProgramCache() = default;

std::shared_ptr<const Program> ProgramCache::get_if_built(const Context& context,
                                                          const ProgramSource& source) {
  const std::lock_guard lock(state_->mutex);
  auto program = state_->programs[{context.handle()(), source.options + source.source}];
  if (program) ++state_->counts.from_memory;
  return program;
}

std::shared_ptr<const Program> ProgramCache::get(const Context& context, const ProgramSource& source) {
  if (auto program = get_if_built(context, source)) return program;
  const Stopwatch watch;
  const std::string options = source.options + (source.folder.empty() ? "" : " -I " + source.folder.string());
  auto program = std::make_shared<const Program>(Program::compile(
      context, source.routine, source.source, options, source.source.find("printf") != std::string::npos));
  const std::lock_guard lock(state_->mutex);
  ++state_->counts.compiled;
  state_->counts.build_ms += watch.milliseconds();
  return state_->programs[{context.handle()(), source.options + source.source}] = program;
}

ProgramCounts ProgramCache::counts() const {
  const std::lock_guard lock(state_->mutex);
  return state_->counts;
}

void ProgramCache::store_pending() {}
bool ProgramCache::has_pending() const { return false; }
void ProgramCache::drop(const Context&) {}
const std::filesystem::path& ProgramCache::folder() const { return state_->folder; }
bool ProgramCache::verbose() const { return state_->verbose; }
void ProgramCache::set_verbose(bool verbose) { state_->verbose = verbose; }
std::vector<std::pair<std::string, std::string>> ProgramCache::child_environment() const { return {}; }
std::string ProgramCache::take_activity() { return {}; }
void ProgramCache::merge_activity(std::string_view) {}

}  // namespace clscope
