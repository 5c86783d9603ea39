// Compiled programs: per context in memory, over binaries per device in memory and on disk.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace clscope {

class Console;
class Context;
class Kernel;

struct ProgramSource {
  std::string routine;    // "select"
  std::string precision;  // "u32"
  std::string source;
  std::string options;
  std::filesystem::path folder;  // where its #include lines are looked up; empty for a built-in
};

class Program {
 public:
  Kernel kernel(const std::string& name) const;
};

struct ProgramCounts {
  std::uint64_t compiled = 0;
  std::uint64_t from_binary = 0;
  std::uint64_t from_memory = 0;
  double build_ms = 0;
};

// Safe from many threads and many processes.
class ProgramCache {
 public:
  // An empty folder means the default one.
  explicit ProgramCache(Console* console = nullptr, std::filesystem::path folder = {});

  // Throws BuildError, which carries the log.
  std::shared_ptr<const Program> get(const Context& context, const ProgramSource& source);

  // As get(), but gives nothing rather than compile.
  std::shared_ptr<const Program> get_if_built(const Context& context, const ProgramSource& source);

  // Fetches and stores the binaries of newly compiled programs. Call it once the user has the result.
  void store_pending();

  ProgramCounts counts() const;
};

}  // namespace clscope
