// The small buffer that carries a launch's programs to the device and its counters back.
#pragma once

#include <cstring>

#include "engine/query/launch/assembly.h"
#include "engine/query/launch/pass.h"

namespace clscope::query {

// Places count 32-bit words and are multiples of 16 bytes.
class ControlBlock {
 public:
  void clear() { words_.clear(); }
  std::span<const std::uint32_t> words() const { return words_; }

  std::uint32_t add_zeros(std::size_t words);

  template <class T>
  std::uint32_t add(std::span<const T> items) {
    const std::uint32_t place = add_zeros(items.size_bytes() / sizeof(std::uint32_t));
    if (!items.empty()) std::memcpy(&words_[place], items.data(), items.size_bytes());
    return place;
  }
  std::uint32_t add_offsets(const Batch& batch, std::span<const std::uint32_t> planes);

  // The place of select.cl's steps, and their number.
  std::pair<std::uint32_t, std::uint32_t> add_steps(const Pass& pass, std::span<const SelectStep> condition,
                                                    const Batch& batch);

  // `constants` are the program's, with the places of its look-up tables filled in.
  device::Layout add_program(const RowProgram& program, const Assembly& assembly,
                             std::span<const std::int64_t> constants, const Batch& batch);

 private:
  std::vector<std::uint32_t> words_;
};

}  // namespace clscope::query
