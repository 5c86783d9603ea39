#include "engine/system/files/limited_read.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>

#include "engine/job/stopwatch.h"
#include "engine/system/files/descriptor.h"
#include "engine/text/units.h"

namespace clscope {

std::string read_limited(const std::filesystem::path& file, std::uint64_t most_bytes, std::string_view what) {
  constexpr int kSilentMilliseconds = 5000;
  constexpr double kOpenMilliseconds = 30'000;
  constexpr std::size_t kPieceBytes = 1 << 16;
  const std::string action = "cannot read " + file.string();
  struct stat status {};
  if (stat(file.c_str(), &status) != 0) throw_system_error(action);
  if (S_ISCHR(status.st_mode) || S_ISBLK(status.st_mode))
    throw Error(action + ": it is a device, not a file");
  const bool is_pipe = !S_ISREG(status.st_mode);
  if (is_pipe) most_bytes = std::min<std::uint64_t>(most_bytes, 256 << 20);
  const auto require_within = [&](std::uint64_t bytes) {
    if (bytes <= most_bytes) return;
    throw Error(
        fmt::format("{} is larger than {}, the limit for {}", file.string(), format_bytes(most_bytes), what));
  };
  require_within(static_cast<std::uint64_t>(status.st_size));

  const Descriptor from(open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!from) throw_system_error(action);
  std::string bytes;
  bytes.reserve(static_cast<std::size_t>(status.st_size) + kPieceBytes);
  for (const Stopwatch clock;;) {
    pollfd readable{from.number(), POLLIN, 0};
    if (poll(&readable, 1, kSilentMilliseconds) == 0 || (is_pipe && clock.milliseconds() > kOpenMilliseconds))
      throw Error(action + ": it is a pipe that does not end");
    const std::size_t had = bytes.size();
    bytes.resize(had + kPieceBytes);
    const ssize_t got = read(from.number(), bytes.data() + had, kPieceBytes);
    if (got < 0 && errno != EINTR && errno != EAGAIN) throw_system_error(action);
    bytes.resize(had + static_cast<std::size_t>(std::max<ssize_t>(got, 0)));
    if (got == 0) return bytes;
    require_within(bytes.size());
  }
}

}  // namespace clscope
