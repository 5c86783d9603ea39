#include "engine/session.h"

#include <map>
#include <mutex>

#include "engine/cache/program_cache.h"
#include "engine/console/console.h"
#include "engine/devices/device_directory.h"
#include "engine/opencl/handles.h"
#include "engine/query/query_engine.h"

namespace clscope {
namespace {

// How long a choice of device waits for a slow driver when another driver could serve.
constexpr std::chrono::seconds kPatience{5};

// Made by whichever thread asks first.
template <class T>
class Lazy {
 public:
  template <class... Arguments>
  T& get(Arguments&&... arguments) {
    const std::scoped_lock lock(mutex_);
    if (!value_) value_ = std::make_unique<T>(std::forward<Arguments>(arguments)...);
    return *value_;
  }

  T* if_made() {
    const std::scoped_lock lock(mutex_);
    return value_.get();
  }

 private:
  std::mutex mutex_;
  std::unique_ptr<T> value_;
};

struct Choice {
  std::vector<std::string> texts;
  Session::IfMissing if_missing = Session::IfMissing::Fail;
  std::vector<DeviceInfo> devices;  // empty until the texts have been looked up
  std::uint64_t number = 0;
};

}  // namespace

// Each member may use those above it while it is destroyed.
struct Session::State {
  void set_choice(Choice newer) {
    const std::scoped_lock lock(choice_mutex);
    newer.number = choice.number + 1;
    choice = std::move(newer);
  }

  bool wants_certain_devices() {
    const std::scoped_lock lock(choice_mutex);
    return !choice.devices.empty() || (!choice.texts.empty() && choice.if_missing == IfMissing::Fail);
  }

  Console console;
  Lazy<DeviceDirectory> devices;

  std::mutex choice_mutex;  // never held while waiting, since the GUI thread takes it
  Choice choice;

  std::mutex contexts_mutex;
  std::map<std::string, std::shared_ptr<Context>> contexts;  // by device id

  Lazy<ProgramCache> cache;
  std::vector<std::shared_ptr<Context>> query_contexts;
  Lazy<QueryEngine> queries;
  std::once_flag queries_made;
};

Session::Session() : state_(std::make_unique<State>()) {}
Session::~Session() = default;

Console& Session::console() { return state_->console; }
ProgramCache& Session::cache() { return state_->cache.get(&state_->console); }
DeviceDirectory& Session::devices() { return state_->devices.get(); }

void Session::choose_devices(std::vector<std::string> texts, IfMissing if_missing) {
  state_->set_choice({.texts = std::move(texts), .if_missing = if_missing});
}

void Session::use_devices(std::vector<DeviceInfo> devices) {
  state_->set_choice({.devices = std::move(devices)});
}

std::vector<DeviceInfo> Session::active_devices(const Progress& progress) {
  std::unique_lock lock(state_->choice_mutex);
  Choice choice = state_->choice;
  lock.unlock();
  if (!choice.devices.empty()) return choice.devices;

  try {
    choice.devices = devices().select(choice.texts, progress, kPatience);
  } catch (const Error&) {
    if (choice.if_missing == IfMissing::Fail || progress.cancelled()) throw;
    choice.devices = devices().select({}, progress, kPatience);
  }
  lock.lock();
  if (state_->choice.number == choice.number) state_->choice = choice;
  return choice.devices;
}

std::shared_ptr<Context> Session::context_of(const DeviceInfo& device) {
  const std::scoped_lock lock(state_->contexts_mutex);
  std::shared_ptr<Context>& context = state_->contexts[device.id];
  if (!context) context = std::make_shared<Context>(devices().open(device), &state_->console);
  return context;
}

std::shared_ptr<Context> Session::context(const Progress& progress) {
  return context_of(active_devices(progress).front());
}

std::vector<std::shared_ptr<Context>> Session::contexts(const Progress& progress) {
  std::vector<std::shared_ptr<Context>> opened;
  for (const DeviceInfo& device : active_devices(progress)) opened.push_back(context_of(device));
  return opened;
}

QueryEngine& Session::queries_without_devices() {
  QueryEngine& engine = state_->queries.get(cache());
  std::call_once(state_->queries_made,
                 [&] { engine.on_devices_needed([this](const Progress& job) { queries(job); }); });
  return engine;
}

QueryEngine& Session::queries(const Progress& progress) {
  QueryEngine& engine = queries_without_devices();
  try {
    if (auto wanted = contexts(progress); wanted != state_->query_contexts) {
      engine.use_devices(wanted);
      state_->query_contexts = std::move(wanted);
    }
  } catch (const Error& error) {
    if (progress.cancelled() || state_->wants_certain_devices()) throw;
    engine.use_no_device(error.what());
    state_->query_contexts.clear();
  }
  return engine;
}

void Session::store_pending_programs() {
  if (ProgramCache* cache = state_->cache.if_made()) cache->store_pending();
}

}  // namespace clscope
