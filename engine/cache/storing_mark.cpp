#include "engine/cache/storing_mark.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <thread>

#include "engine/job/stopwatch.h"

namespace clscope {

StoringMark::StoringMark(std::filesystem::path file)
    : file_(std::move(file)),
      lock_(open(file_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, S_IRUSR | S_IWUSR)) {
  if (lock_ && flock(lock_.number(), LOCK_EX | LOCK_NB) != 0) lock_.close();
}

StoringMark::~StoringMark() {
  if (stands()) unlink(file_.c_str());
}

bool StoringMark::stands() const {
  struct stat status {};
  return lock_ && fstat(lock_.number(), &status) == 0 && status.st_nlink > 0;
}

void await_mark(const std::filesystem::path& file, double most_seconds) {
  const Descriptor mark(open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  for (const Stopwatch clock; mark && clock.milliseconds() < 1000 * most_seconds;) {
    if (flock(mark.number(), LOCK_SH | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

}  // namespace clscope
