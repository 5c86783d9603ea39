#include "engine/system/process/shared_bytes.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <filesystem>

#include "engine/system/files/descriptor.h"
#include "engine/system/memory/free_memory.h"

namespace clscope {
namespace {

constexpr std::size_t kLeastSharedBytes = 64 << 10;
constexpr std::size_t kLeastCheckedBytes = 16 << 20;
constexpr int kMostDescriptors = 400;  // of the 1,024 that a process may have as a rule

// As /proc knows this process, which in a namespace is not by getpid(). Empty without /proc.
const std::string& own_number() {
  static const std::string number = [] {
    std::error_code missing;
    return std::filesystem::read_symlink("/proc/self", missing).string();
  }();
  return number;
}

// The limit on the size of files holds for those in memory too.
bool may_be_file(std::size_t bytes) {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes <= limit.rlim_cur && !own_number().empty();
}

}  // namespace

struct SharedBytes::Block {
  Block() = default;
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block() {
    if (mapping != nullptr) munmap(mapping, mapped_bytes);
  }

  void map(Descriptor from, std::size_t bytes, int protection) {
    void* address = mmap(nullptr, bytes, protection, MAP_SHARED, from.number(), 0);
    if (address == MAP_FAILED) throw_system_error("cannot map a buffer");
    mapping = static_cast<char*>(address);
    mapped_bytes = bytes;
    if (from.number() < kMostDescriptors) file = std::move(from);
  }

  std::string own;
  char* mapping = nullptr;
  std::size_t mapped_bytes = 0;
  Descriptor file;
};

SharedBytes::SharedBytes(std::shared_ptr<Block> block)
    : block_(std::move(block)),
      data_(block_->mapping != nullptr ? block_->mapping : block_->own.data()),
      size_(block_->mapping != nullptr ? block_->mapped_bytes : block_->own.size()) {}

SharedBytes::SharedBytes(std::string_view bytes) : SharedBytes(zeros(bytes.size())) {
  bytes.copy(data_, size_);
}

SharedBytes SharedBytes::zeros(std::size_t count) {
  if (count >= kLeastCheckedBytes) require_memory(count);
  return sparse(count);
}

SharedBytes SharedBytes::sparse(std::size_t count) {
  auto block = std::make_shared<Block>();
  Descriptor file(count >= kLeastSharedBytes && may_be_file(count) ? memfd_create("buffer", MFD_CLOEXEC)
                                                                   : -1);
  if (file && ftruncate(file.number(), static_cast<off_t>(count)) == 0) {
    block->map(std::move(file), count, PROT_READ | PROT_WRITE);
  } else {
    block->own.resize(count);
  }
  return SharedBytes(std::move(block));
}

SharedBytes SharedBytes::mapped(const std::string& file_name) {
  Descriptor file(open(file_name.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (!file || fstat(file.number(), &status) != 0) throw_system_error("cannot share a buffer");
  auto block = std::make_shared<Block>();
  block->map(std::move(file), static_cast<std::size_t>(status.st_size), PROT_READ);
  return SharedBytes(std::move(block));
}

SharedBytes SharedBytes::part(std::size_t offset, std::size_t count) const {
  if (offset > size_ || count > size_ - offset)
    throw Error(fmt::format("{} bytes from offset {} do not lie within {} bytes", count, offset, size_));
  SharedBytes part = *this;
  part.data_ += offset;
  part.size_ = count;
  return part;
}

std::string SharedBytes::file_name() const {
  return block_ && block_->file ? fmt::format("/proc/{}/fd/{}", own_number(), block_->file.number()) : "";
}

std::size_t SharedBytes::offset() const {
  return block_ && block_->file ? static_cast<std::size_t>(data_ - block_->mapping) : 0;
}

}  // namespace clscope
