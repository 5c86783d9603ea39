#include "ui/engine_link.h"

#include <algorithm>
#include <list>
#include <mutex>
#include <new>
#include <utility>

#include "engine/system/process/thread_priority.h"
#include "engine/worker.h"
#include "ui/device_choice.h"

namespace clscope {
namespace {

// Written by the job's thread and polled by the status bar, so that reports never flood the event queue.
struct LatestReport {
  std::mutex mutex;
  std::string stage;
  double fraction = -1;
};

struct OpenJob {
  std::uint64_t number = 0;
  Job job;
  Progress progress;
  std::shared_ptr<LatestReport> report;
  QMetaObject::Connection receiver_destroyed;
  std::function<void()> done;
  EngineLink::OnFailure failed;
};

Failure describe(const std::exception_ptr& exception) {
  try {
    std::rethrow_exception(exception);
  } catch (const Cancelled&) {
    return {EngineLink::tr("Cancelled"), true, exception};
  } catch (const std::bad_alloc&) {
    return {EngineLink::tr("There is not enough memory for this."), false, exception};
  } catch (const std::exception& error) {
    return {QString::fromUtf8(error.what()), false, exception};
  } catch (...) {
    return {EngineLink::tr("A driver failed without saying why."), false, exception};
  }
}

}  // namespace

struct EngineLink::State {
  explicit State(EngineLink& owner) : link(owner) {}

  // Removes the jobs that match, and returns them.
  template <class Matches>
  std::list<OpenJob> close(Matches matches) {
    std::list<OpenJob> closed;
    for (auto next = jobs.begin(); next != jobs.end();) {
      const auto job = next++;
      if (!matches(*job)) continue;
      disconnect(job->receiver_destroyed);
      closed.splice(closed.end(), jobs, job);
    }
    return closed;
  }

  template <class Matches>
  void discard(Matches matches) {
    for (const OpenJob& job : close(matches)) job.progress.cancel();
  }

  void finish(std::uint64_t number, const std::exception_ptr& exception) {
    for (const OpenJob& job : close([number](const OpenJob& open) { return open.number == number; })) {
      if (!exception) {
        job.done();
      } else if (const Failure failure = describe(exception); job.failed) {
        job.failed(failure);
      } else if (!failure.cancelled) {
        Q_EMIT link.unhandled_failure(failure.message);
      }
    }
    announce();
  }

  void announce() {
    if (std::exchange(busy, !jobs.empty()) != !jobs.empty()) Q_EMIT link.busy_changed(busy);
  }

  EngineLink& link;
  Session session;
  DeviceChoice devices{session};
  std::list<OpenJob> jobs;
  std::uint64_t next_number = 0;
  bool busy = false;
  std::function<Guard()> make_guard;
  std::unique_ptr<Worker> worker = std::make_unique<Worker>();
};

EngineLink::EngineLink(QObject* parent) : QObject(parent), state_(std::make_unique<State>(*this)) {}

EngineLink::~EngineLink() {
  state_->discard([](const OpenJob&) { return true; });
  state_->worker.reset();
}

Session& EngineLink::session() { return state_->session; }

DeviceChoice& EngineLink::devices() { return state_->devices; }

void EngineLink::start(QObject* receiver, const Job& job, std::function<void(Session&, const Progress&)> work,
                       std::function<void()> done, OnFailure failed) {
  if (!job.tag.isEmpty()) state_->discard([&](const OpenJob& open) { return open.job.tag == job.tag; });

  const std::uint64_t number = state_->next_number++;
  const auto report = std::make_shared<LatestReport>();
  const Progress progress([report](std::string_view stage, double fraction) {
    const std::scoped_lock lock(report->mutex);
    report->stage = stage;
    report->fraction = fraction;
  });
  const auto receiver_destroyed = connect(receiver, &QObject::destroyed, this, [this, number] {
    state_->discard([number](const OpenJob& open) { return open.number == number; });
    QMetaObject::invokeMethod(
        this, [this] { state_->announce(); }, Qt::QueuedConnection);
  });
  state_->jobs.push_back(
      {number, job, progress, report, receiver_destroyed, std::move(done), std::move(failed)});

  auto attempt = [this, number, progress, &session = state_->session, work = std::move(work),
                  guard = state_->make_guard && !job.aside ? state_->make_guard() : Guard()] {
    give_way_to_other_threads();
    std::exception_ptr exception;
    try {
      progress.throw_if_cancelled();
      guard ? guard([&] { work(session, progress); }) : work(session, progress);
    } catch (...) {
      exception = std::current_exception();
    }
    QMetaObject::invokeMethod(
        this, [this, number, exception] { state_->finish(number, exception); }, Qt::QueuedConnection);
  };
  state_->worker->submit(
      {job.tag.toStdString(), job.aside ? Lane::Side : Lane::Worker, progress, std::move(attempt)});
  state_->announce();
}

void EngineLink::guard_worker_jobs(std::function<Guard()> make) { state_->make_guard = std::move(make); }

void EngineLink::post(const Progress& progress, std::function<void()> action) {
  auto unless_stale = [progress, action = std::move(action)] {
    if (!progress.cancelled()) action();
  };
  QMetaObject::invokeMethod(this, std::move(unless_stale), Qt::QueuedConnection);
}

void EngineLink::cancel(const QString& tag) {
  for (const OpenJob& open : state_->jobs) {
    if (open.job.tag == tag) open.progress.cancel();
  }
}

void EngineLink::discard(const QString& tag) {
  state_->discard([&](const OpenJob& open) { return open.job.tag == tag; });
  state_->announce();
}

void EngineLink::cancel_all() {
  Q_EMIT cancelling_all();
  for (const OpenJob& open : state_->jobs) {
    if (!open.job.title.isEmpty()) open.progress.cancel();
  }
}

bool EngineLink::is_running(const QString& tag) const {
  return std::ranges::any_of(state_->jobs, [&](const OpenJob& open) { return open.job.tag == tag; });
}

bool EngineLink::is_busy() const { return !state_->jobs.empty(); }

Activity EngineLink::activity() const {
  const auto newest = std::find_if(state_->jobs.rbegin(), state_->jobs.rend(),
                                   [](const OpenJob& open) { return !open.job.title.isEmpty(); });
  if (newest == state_->jobs.rend()) return {};
  if (newest->progress.cancelled()) return {newest->job.title, tr("stopping")};
  const std::scoped_lock lock(newest->report->mutex);
  return {newest->job.title, QString::fromStdString(newest->report->stage), newest->report->fraction};
}

}  // namespace clscope
