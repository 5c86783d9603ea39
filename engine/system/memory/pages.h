// Memory straight from the operating system: zeroed, page-aligned, and given back at once.
#pragma once

#include <cstddef>
#include <utility>

namespace clscope {

constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;

// A large allocation is aligned to, and asks for, huge pages. Pages cost nothing until touched.
class Pages {
 public:
  Pages() = default;
  explicit Pages(std::size_t bytes);  // throws Error where memory has run out
  ~Pages();
  Pages(Pages&& other) noexcept
      : data_(std::exchange(other.data_, nullptr)), bytes_(std::exchange(other.bytes_, 0)) {}
  Pages& operator=(Pages&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(bytes_, other.bytes_);
    return *this;
  }

  void* data() const { return data_; }
  std::size_t bytes() const { return bytes_; }

  // Gives back the whole pages among the first `bytes`, which then read as zeros.
  void discard_front(std::size_t bytes) const;

 private:
  void* data_ = nullptr;
  std::size_t bytes_ = 0;
};

std::size_t physical_memory_bytes();

}  // namespace clscope
