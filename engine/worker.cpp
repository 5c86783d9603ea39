#include "engine/worker.h"

namespace clscope {

Worker::Worker() : thread_([this] { serve(); }) {}

Worker::~Worker() {
  {
    const std::scoped_lock lock(mutex_);
    ending_ = true;
    running_.cancel();
    for (const Request& request : waiting_) request.progress.cancel();
    for (const SideJob& job : side_jobs_) job.progress.cancel();
  }
  wake_.notify_one();
  thread_.join();
  for (SideJob& job : side_jobs_) job.thread.join();
}

void Worker::submit(Request request) {
  const std::scoped_lock lock(mutex_);
  if (ending_) {
    request.progress.cancel();
    return;
  }
  std::erase_if(waiting_, [&](const Request& older) {
    const bool superseded = !request.tag.empty() && older.tag == request.tag;
    if (superseded) older.progress.cancel();
    return superseded;
  });
  if (request.lane == Lane::Side) {
    start_aside(std::move(request));
    return;
  }
  waiting_.push_back(std::move(request));
  wake_.notify_one();
}

void Worker::serve() {
  std::unique_lock lock(mutex_);
  while (true) {
    wake_.wait(lock, [this] { return ending_ || !waiting_.empty(); });
    if (ending_) return;
    Request request = std::move(waiting_.front());
    waiting_.pop_front();
    running_ = request.progress;
    lock.unlock();
    request.work();
    request.work = nullptr;  // what it captured may be slow to free
    lock.lock();
    running_ = {};
  }
}

void Worker::start_aside(Request request) {
  std::erase_if(side_jobs_, [](SideJob& job) {
    if (job.ended) job.thread.join();
    return job.ended;
  });
  std::list<SideJob> started(1);
  SideJob& job = started.front();
  job.progress = request.progress;
  job.thread = std::thread([this, &job, work = std::move(request.work)]() mutable {
    work();
    work = nullptr;
    const std::scoped_lock lock(mutex_);
    job.ended = true;
  });
  side_jobs_.splice(side_jobs_.end(), started);
}

}  // namespace clscope
