#include "engine/devices/device_directory.h"

#include <algorithm>
#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>
#include <utility>

#include "engine/devices/drivers/breakdown_memory.h"
#include "engine/devices/drivers/icd_loader.h"
#include "engine/devices/drivers/scan.h"
#include "engine/opencl/handles.h"

namespace clscope {
namespace {

using Clock = std::chrono::steady_clock;

class Listeners {
 public:
  using Place = std::list<std::function<void()>>::iterator;

  Place add(std::function<void()> listener) {
    const std::scoped_lock lock(mutex_);
    return listeners_.insert(listeners_.end(), std::move(listener));
  }
  // Once this returns, the listener is not running.
  void remove(Place place) {
    const std::scoped_lock lock(mutex_);
    listeners_.erase(place);
  }
  void notify() {
    const std::scoped_lock lock(mutex_);
    for (const auto& listener : listeners_) listener();
  }

 private:
  std::mutex mutex_;
  std::list<std::function<void()>> listeners_;
};

// A device counts only once its probe has ended, since its driver may yet hang when asked for a context.
bool satisfies(const DeviceList& list, const std::vector<std::string>& texts) {
  try {
    return std::ranges::none_of(choose_devices(list, texts), [&](const DeviceInfo& device) {
      return std::ranges::any_of(
          list.pending, [&](const std::string& driver) { return device.id.starts_with(driver + "/"); });
    });
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

class DeviceDirectory::State {
 public:
  explicit State(DiscoveryOptions options) : options_(std::move(options)) {}

  ~State() {
    round_.cancel();
    threads_.clear();
    if (!went_on_without_some_) return;
    for (const Scan::Entry& entry : scan_.entries) {
      if (entry.pending && entry.result.devices.empty()) remember_unanswered(entry.driver);
    }
  }

  // Never waits for an earlier round: that is cancelled, and its answers are dropped.
  void begin(bool afresh) {
    const std::scoped_lock lock(mutex_);
    if (started_ && !afresh) return;
    started_ = true;
    went_on_without_some_ = false;
    started_at_ = Clock::now();
    std::exchange(round_, Progress()).cancel();

    DriverList found = find_drivers(options_.vendors);
    Scan earlier = std::exchange(scan_, {.problems = std::move(found.problems)});
    for (const Driver& driver : found.drivers) {
      Scan::Entry& entry = scan_.entries.emplace_back(Scan::Entry{driver});
      // Known devices stay listed until their driver has answered again.
      for (Scan::Entry& old : earlier.entries) {
        if (old.driver.library == driver.library) entry.result.devices = std::move(old.result.devices);
      }
      if (const auto breakdown = afresh ? std::nullopt : remembered_breakdown(driver)) {
        entry.result.problems = {
            breakdown_problem(driver, *breakdown + " in an earlier scan; a rescan tries it again")};
        entry.pending = false;
        entry.skipped = true;
      } else {
        threads_.emplace_back(&State::probe, this, driver, scan_.entries.size() - 1, round_);
      }
    }
    list_ = std::make_shared<const DeviceList>(device_list_of(scan_));
  }

  std::shared_ptr<const DeviceList> list() const {
    const std::scoped_lock lock(mutex_);
    return list_;
  }

  // Waits until no probe is left, or until `patience` has run out and `enough` says so.
  std::shared_ptr<const DeviceList> wait(const Progress& progress, std::chrono::milliseconds patience,
                                         const std::function<bool(const DeviceList&)>& enough) {
    begin(false);
    std::unique_lock lock(mutex_);
    while (!list_->pending.empty()) {
      if (enough && Clock::now() - started_at_ >= patience && enough(*list_)) {
        went_on_without_some_ = true;
        break;
      }
      if (changed_.wait_for(lock, std::chrono::milliseconds(50)) == std::cv_status::no_timeout) continue;
      const std::string stage =
          "Waiting for the driver " + (list_->pending.empty() ? "" : list_->pending.front());
      lock.unlock();
      progress.report(stage);
      lock.lock();
    }
    return list_;
  }

  bool skipped_any() const {
    const std::scoped_lock lock(mutex_);
    return std::ranges::any_of(scan_.entries, &Scan::Entry::skipped);
  }

  bool drivers_have_changed() const {
    const std::vector<Driver> now = find_drivers(options_.vendors).drivers;
    const std::scoped_lock lock(mutex_);
    return !std::ranges::equal(now, scan_.entries, {}, &Driver::file,
                               [](const Scan::Entry& entry) { return entry.driver.file; });
  }

  const std::shared_ptr<Listeners>& listeners() const { return listeners_; }

 private:
  void probe(const Driver& driver, std::size_t index, const Progress& round) {
    ProbeResult result;
    try {
      result = probe_driver(driver, std::chrono::duration<double>(options_.time_limit).count(), round,
                            [&](const ProbeResult& listed) { publish(index, listed, true, round); });
      if (result.breakdown.empty()) {
        forget_breakdown(driver);
      } else {
        remember_breakdown(driver, result.breakdown);
      }
    } catch (const std::exception& error) {
      result.problems = {{driver.name, std::string("The driver could not be probed: ") + error.what() + ".",
                          "Check that clscope is completely installed, then rescan."}};
    }
    publish(index, std::move(result), false, round);
  }

  void publish(std::size_t index, ProbeResult result, bool pending, const Progress& round) {
    {
      const std::scoped_lock lock(mutex_);
      if (round.cancelled()) return;
      scan_.entries[index].result = std::move(result);
      scan_.entries[index].pending = pending;
      list_ = std::make_shared<const DeviceList>(device_list_of(scan_));
    }
    changed_.notify_all();
    listeners_->notify();
  }

  DiscoveryOptions options_;
  std::shared_ptr<Listeners> listeners_ = std::make_shared<Listeners>();

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  bool started_ = false;
  bool went_on_without_some_ = false;
  Clock::time_point started_at_;
  Progress round_;
  Scan scan_;
  std::shared_ptr<const DeviceList> list_ = std::make_shared<const DeviceList>();
  std::vector<std::jthread> threads_;
};

DeviceDirectory::DeviceDirectory(DiscoveryOptions options)
    : state_(std::make_unique<State>(std::move(options))) {}
DeviceDirectory::~DeviceDirectory() = default;

void DeviceDirectory::start() { state_->begin(false); }

void DeviceDirectory::rescan() {
  state_->begin(true);
  state_->listeners()->notify();
}

std::shared_ptr<const DeviceList> DeviceDirectory::list() const { return state_->list(); }

std::shared_ptr<const DeviceList> DeviceDirectory::wait(const Progress& progress) {
  return state_->wait(progress, {}, {});
}

std::shared_ptr<void> DeviceDirectory::watch(std::function<void()> listener) {
  const std::shared_ptr<Listeners> listeners = state_->listeners();
  const auto place = listeners->add(std::move(listener));
  return {listeners.get(), [listeners, place](void*) { listeners->remove(place); }};
}

std::vector<DeviceInfo> DeviceDirectory::select(const std::vector<std::string>& texts,
                                                const Progress& progress,
                                                std::chrono::milliseconds patience) {
  const auto enough = [&](const DeviceList& list) { return satisfies(list, texts); };
  std::shared_ptr<const DeviceList> list = state_->wait(progress, patience, enough);
  // The wanted device may belong to a driver that has recovered or been installed since.
  if (!enough(*list) && (state_->skipped_any() || state_->drivers_have_changed())) {
    rescan();
    list = state_->wait(progress, patience, enough);
  }
  return choose_devices(*list, texts);
}

cl::Device DeviceDirectory::open(const DeviceInfo& device) const {
  if (!device.unusable.empty()) throw Error(device.name + " cannot be used: " + device.unusable + ".");
  if (device.usable()) {
    std::vector<std::string> healthy{device.address.library};
    const std::shared_ptr<const DeviceList> known = list();
    for (const DeviceInfo& other : known->devices) {
      if (other.usable() && std::ranges::count(healthy, other.address.library) == 0) {
        healthy.push_back(other.address.library);
      }
    }
    start_icd_loader(healthy);
  }
  return open_device(device.address);
}

}  // namespace clscope
