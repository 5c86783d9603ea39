// The window's only way to the engine: jobs run off the GUI thread, and their results come back on it.
#pragma once

#include <QObject>
#include <QString>
#include <exception>
#include <functional>
#include <memory>
#include <type_traits>
#include <vector>

#include "engine/job/progress.h"
#include "engine/session.h"

namespace clscope {

class DeviceChoice;

struct Job {
  // A newer job of the same tag cancels this one, whose callbacks are then never called.
  // An empty tag matches no other job.
  QString tag;
  // What the status bar says if the job takes a while: "Loading taxis.csv". Empty says nothing.
  QString title;
  // On a thread of its own, not in turn on the worker. Such a job must not use Session::queries.
  bool aside = false;
};

struct Failure {
  QString message;
  bool cancelled = false;  // by the user, or through EngineLink::cancel
  std::exception_ptr exception;

  // The exception if it is an E, such as SqlError or BuildError; otherwise null.
  template <class E>
  const E* as() const {
    try {
      if (exception) std::rethrow_exception(exception);
    } catch (const E& error) {
      return &error;
    } catch (...) {
      return nullptr;
    }
    return nullptr;
  }
};

// What the status bar shows of the newest titled job.
struct Activity {
  QString title;  // empty when there is none
  QString stage;
  double fraction = -1;
};

// Call it on the GUI thread, except for post().
class EngineLink : public QObject {
  Q_OBJECT

 public:
  using OnFailure = std::function<void(const Failure&)>;

  explicit EngineLink(QObject* parent = nullptr);
  ~EngineLink() override;

  // On the GUI thread, use only what never waits: console(), and snapshots of cache() and devices().
  Session& session();
  DeviceChoice& devices();

  // Runs `work(Session&, const Progress&)` on another thread, so it captures values and no widget.
  // Then, on the GUI thread and if `receiver` still lives, calls either `done` with its result (or with
  // nothing, for void) or `failed`. Without `failed`, an error goes to unhandled_failure().
  template <class Work, class Done>
  void run(QObject* receiver, const Job& job, Work work, Done done, OnFailure failed = {}) {
    using Result = std::invoke_result_t<Work&, Session&, const Progress&>;
    if constexpr (std::is_void_v<Result>) {
      start(receiver, job, std::move(work), std::move(done), std::move(failed));
    } else {
      const auto result = std::make_shared<std::unique_ptr<Result>>();
      start(
          receiver, job,
          [result, work = std::move(work)](Session& session, const Progress& progress) mutable {
            *result = std::make_unique<Result>(work(session, progress));
          },
          [result, done = std::move(done)]() mutable { done(std::move(**result)); }, std::move(failed));
    }
  }

  // From inside a job, for a partial result: calls `action` on the GUI thread, ahead of `done`, unless
  // the job has by then been cancelled or superseded, or has lost its receiver.
  void post(const Progress& progress, std::function<void()> action);

  // A driver that dies in a job takes the process with it. So as each job for the worker is asked for, `make`
  // is called here, and what it gives is called on the worker, with the job to run. Null ends that.
  using Guard = std::function<void(const std::function<void()>& job)>;
  void guard_worker_jobs(std::function<Guard()> make);

  // The job ends in `failed` with `cancelled` set, or in `done` if it was past stopping.
  void cancel(const QString& tag);
  // Cancels it and calls nothing.
  void discard(const QString& tag);
  // Cancels every job that has a title.
  void cancel_all();

  bool is_running(const QString& tag) const;
  bool is_busy() const;
  Activity activity() const;

 Q_SIGNALS:
  void busy_changed(bool busy);
  // From cancel_all(), for whoever would rather discard a job than wait for a driver to come back.
  void cancelling_all();
  void unhandled_failure(const QString& message);

 private:
  void start(QObject* receiver, const Job& job, std::function<void(Session&, const Progress&)> work,
             std::function<void()> done, OnFailure failed);

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace clscope
