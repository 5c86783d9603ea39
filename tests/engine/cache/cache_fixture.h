// A cache folder of the test's own, and a small program whose result shows which build ran.
#pragma once

#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

#include "engine/cache/cache_listing.h"
#include "engine/console/console.h"
#include "engine/opencl/handles.h"
#include "tests/support/places.h"
#include "tests/support/test_context.h"

namespace clscope::test {

inline const ProgramSource kAnswer{"answer", "i32", "kernel void answer(global int* out) { *out = VALUE; }",
                                   "-DVALUE=42"};

inline int result_of(const Program& program, const Context& context = test_context()) {
  Kernel kernel = program.kernel("answer");
  const Buffer out(context, sizeof(int));
  kernel.set(0, out);
  Queue queue(context);
  queue.task(kernel);
  int value = 0;
  queue.read(out, 0, sizeof value, &value);
  return value;
}

inline std::string contents_of(const std::filesystem::path& file) {
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  return bytes.str();
}

inline auto Counts(std::uint64_t compiled, std::uint64_t from_binary, std::uint64_t from_memory) {
  return testing::FieldsAre(compiled, from_binary, from_memory, testing::_, testing::_);
}

class Cache : public testing::Test {
 protected:
  // A new one knows only what is on disk, as a new process would.
  ProgramCache& restart() {
    cache_.reset();
    console.clear();
    return cache_.emplace(&console, folder.path());
  }
  ProgramCache& cache() { return cache_ ? *cache_ : restart(); }
  std::shared_ptr<const Program> get(const ProgramSource& source = kAnswer) {
    return cache().get(test_context(), source);
  }
  std::string notes() const { return console.text(LineKind::Cache); }

  std::filesystem::path programs() const { return folder.path() / "programs"; }
  std::vector<std::filesystem::path> files() const {
    std::error_code missing;
    return {std::filesystem::directory_iterator(programs(), missing), {}};
  }

  const ScratchFolder folder;
  Console console;

 private:
  std::optional<ProgramCache> cache_;
};

}  // namespace clscope::test
