// Bytes that never change once they are made, and that reach a child process without being copied.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace clscope {

// Copies share the bytes. Large ones lie in a file in memory, and a message carries only that file's name:
// the sender must keep them until the message has been decoded.
class SharedBytes {
 public:
  SharedBytes() = default;
  explicit SharedBytes(std::string_view bytes);
  // Throws Error where there is not enough memory.
  static SharedBytes zeros(std::size_t count);
  // Zeros that take no memory as long as nobody touches them.
  static SharedBytes sparse(std::size_t count);

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const char* data() const { return data_; }
  std::string_view view() const { return {data_, size_}; }
  SharedBytes part(std::size_t offset, std::size_t count) const;
  bool operator==(const SharedBytes& other) const {
    return size_ == other.size_ && (data_ == other.data_ || view() == other.view());
  }

  // For their maker alone, before anyone else has seen them.
  char* writable() { return data_; }

  void save(auto& archive) const {
    const std::string name = file_name();
    archive(name, offset(), size_, std::string(name.empty() ? view() : ""));
  }
  void load(auto& archive) {
    std::string name;
    std::string bytes;
    std::size_t start = 0;
    std::size_t count = 0;
    archive(name, start, count, bytes);
    *this = name.empty() ? SharedBytes(bytes) : mapped(name).part(start, count);
  }

 private:
  struct Block;
  explicit SharedBytes(std::shared_ptr<Block> block);
  static SharedBytes mapped(const std::string& file_name);
  std::string file_name() const;  // empty where they travel in the message itself
  std::size_t offset() const;

  std::shared_ptr<Block> block_;
  char* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace clscope
