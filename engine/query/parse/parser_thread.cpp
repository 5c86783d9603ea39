#include "engine/query/parse/parser_thread.h"

#include <pthread.h>

#include <condition_variable>
#include <mutex>

#include "engine/query/parse/limits.h"
#include "engine/system/files/descriptor.h"

namespace clscope::syntax {
namespace {

// libpg_query writes its tree by recursion, and 1+1+1+... is as deep as it is long.
constexpr std::size_t kStackBytesPerToken = 2048;
constexpr std::size_t kUsualTokens = 1024;

// It lasts as long as the process.
class ParserThread {
 public:
  explicit ParserThread(std::size_t most_tokens) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, most_tokens * kStackBytesPerToken);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_t thread{};
    const int status = pthread_create(&thread, &attributes, serve, this);
    pthread_attr_destroy(&attributes);
    if (status != 0) throw_system_error("cannot start the SQL parser", status);
  }

  void run(const std::function<void()>& work) {
    const std::scoped_lock turn(callers_);
    std::unique_lock lock(mutex_);
    work_ = &work;
    changed_.notify_one();
    changed_.wait(lock, [this] { return work_ == nullptr; });
  }

 private:
  static void* serve(void* thread) {
    auto& self = *static_cast<ParserThread*>(thread);
    for (std::unique_lock lock(self.mutex_);; self.changed_.notify_one()) {
      self.changed_.wait(lock, [&] { return self.work_ != nullptr; });
      (*self.work_)();
      self.work_ = nullptr;
    }
  }

  std::mutex callers_;
  std::mutex mutex_;
  std::condition_variable changed_;
  const std::function<void()>* work_ = nullptr;
};

}  // namespace

void run_on_parser_thread(std::size_t tokens, const std::function<void()>& work) {
  if (tokens <= kUsualTokens) {
    static auto* const usual = new ParserThread(kUsualTokens);
    return usual->run(work);
  }
  static auto* const deep = new ParserThread(kMaxSqlBytes + 1);
  deep->run(work);
}

}  // namespace clscope::syntax
