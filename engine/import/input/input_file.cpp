#include "engine/import/input/input_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <vector>

#include "engine/import/input/file_kind.h"
#include "engine/import/limits.h"
#include "engine/import/problems.h"
#include "engine/system/files/file_replacement.h"
#include "engine/system/files/mapped_file.h"
#include "engine/system/files/paths.h"
#include "engine/text/encoding.h"

namespace clscope {
namespace {

struct stat status_of(const Descriptor& descriptor, const std::string& name) {
  struct stat status {};
  if (fstat(descriptor.number(), &status) != 0) throw_system_error("Cannot read " + name);
  return status;
}

bool is_null_device(const struct stat& status) {
  struct stat null {};
  return stat("/dev/null", &null) == 0 && status.st_rdev == null.st_rdev;
}

std::int64_t modification_time(const struct stat& status) {
  constexpr std::int64_t kSecondsKept = 1 << 30;
  return status.st_mtim.tv_sec % kSecondsKept * 1'000'000'000 + status.st_mtim.tv_nsec;
}

// A pipe may never end, so bytes that are no table are refused at once.
void require_known_format(std::string_view start, const std::string& name, const ImportOptions& options) {
  if (options.format || options.element_type || options.encoding || !compression_of(start).empty() ||
      is_archive(start) || binary_format_of(start, name))
    return;
  std::string text;
  Converter(encoding_of(start, false), kUtf8).append(text, start, false);
  text_format_of(text, name);
}

}  // namespace

InputFile::InputFile(const std::filesystem::path& path, const ImportOptions& options,
                     const Progress& progress)
    : name_(path == "-" ? "standard input" : path.string()),
      descriptor_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                              : open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  if (!descriptor_) throw_system_error("Cannot open " + name_);
  const struct stat status = status_of(descriptor_, name_);
  if (S_ISBLK(status.st_mode) ||
      (S_ISCHR(status.st_mode) && (path != "-" || isatty(STDIN_FILENO) == 0) && !is_null_device(status)))
    refuse(name_ + " is a device, not a file.");
  size_ = status.st_size;
  modified_ = modification_time(status);
  if (S_ISREG(status.st_mode) && size_ > 0 && lseek(descriptor_.number(), 0, SEEK_CUR) == 0) return;
  const std::uint64_t most = options.max_piped.value_or(kMaxPipedMebibytes);
  std::uint64_t piped = 0;
  std::string start;
  const auto read_pipe = [&](std::span<char> buffer) {
    const std::size_t count = read_some(descriptor_, buffer, name_, progress);
    if (start.size() < kStartBytes) {
      start.append(buffer.data(), std::min(count, kStartBytes - start.size()));
      if (start.size() == kStartBytes) require_known_format(start, name_, options);
    }
    piped += count;
    if (piped <= most << 20) return count;
    refuse(fmt::format("{} is longer than the limit of {} MiB for a pipe. Save it as a file.", name_, most),
           {{"Raise the limit", {"max-piped", std::to_string(16 * most)}}});
  };
  replace_contents(read_pipe, progress);
}

InputFile::InputFile(std::string name, const ByteReader& read, const Progress& progress)
    : name_(std::move(name)) {
  replace_contents(read, progress);
}

void InputFile::replace_contents(const ByteReader& read, const Progress& progress) {
  const std::string action = fmt::format("Cannot keep a copy of {} in {}", name_, temporary_root().string());
  Descriptor copy = nameless_file(temporary_root());
  if (!copy) throw_system_error(action);

  std::vector<char> buffer(std::size_t{256} << 10);
  while (const std::size_t count = read(buffer)) {
    progress.report("Reading");
    if (!write_all(copy, {buffer.data(), count})) throw_system_error(action);
  }
  descriptor_ = std::move(copy);
  const struct stat status = status_of(descriptor_, name_);
  size_ = status.st_size;
  modified_ = modification_time(status);
}

std::size_t InputFile::read(std::uint64_t offset, std::span<char> buffer) const {
  if (offset >= size_) return 0;
  for (;;) {
    const ssize_t count =
        pread(descriptor_.number(), buffer.data(), std::min<std::uint64_t>(buffer.size(), size_ - offset),
              static_cast<off_t>(offset));
    if (count >= 0) return count;
    if (errno != EINTR) throw_system_error("Cannot read " + name_);
  }
}

std::filesystem::path InputFile::reopenable_path() const {
  return fmt::format("/proc/{}/fd/{}", getpid(), descriptor_.number());
}

void InputFile::require_unchanged() const {
  const struct stat status = status_of(descriptor_, name_);
  if (static_cast<std::uint64_t>(status.st_size) != size_ || modification_time(status) != modified_) {
    refuse(name_ + " changed while it was being read. Load it again when it is complete.");
  }
}

}  // namespace clscope
