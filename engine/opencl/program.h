// A built program: from source or from a binary, with the signatures of its kernels.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "engine/opencl/kernel_signature.h"
#include "engine/opencl/status.h"

namespace clscope {

class Context;
class Kernel;

// What is known of a program after a build from source, and is lost in its binary.
struct ProgramFacts {
  std::string build_log;
  std::vector<KernelSignature> kernels;
  bool prints = false;  // it may call printf

  bool operator==(const ProgramFacts&) const = default;
};

struct CompileUnit {
  std::string source;
  std::string options;
  std::filesystem::path include_folder;
};

// Copies share the program. Safe from many threads.
class Program {
 public:
  // Throws BuildError, whose message calls the program `name`.
  static Program compile(const Context& context, const std::string& name, const std::string& source,
                         const std::string& options, const std::filesystem::path& include_folder = {},
                         bool prints = false);
  // Throws Error when the driver refuses the binary.
  static Program load(const Context& context, const std::string& binary, const std::string& options,
                      ProgramFacts facts);

  // A user's program in the forms that the cache does not keep. These throw BuildError too.
  static Program link(const Context& context, const std::string& name, const std::vector<CompileUnit>& units,
                      const std::string& link_options);
  static Program of_spirv(const Context& context, const std::string& name, const std::string& module,
                          const std::string& options);
  static Program of_binary(const Context& context, const std::string& name, const std::string& binary,
                           const std::string& options);

  // A new kernel object at each call, with no arguments set.
  Kernel kernel(const std::string& name) const;
  const std::vector<KernelSignature>& kernels() const { return facts().kernels; }
  const std::string& build_log() const { return facts().build_log; }
  const ProgramFacts& facts() const;

  // Empty where the driver gives none. On PoCL it takes about as long as the build.
  std::string binary() const;

  // For a binary that the driver has to assemble at every load, as NVIDIA's PTX: the result, which load()
  // takes in its place. Empty for any other. Throws Error.
  std::string machine_code(const std::string& binary, const std::string& options) const;

 private:
  struct State;
  static Program made_by(const Context& context, const auto& make);
  explicit Program(std::shared_ptr<const State> state) : state_(std::move(state)) {}
  std::shared_ptr<const State> state_;
};

inline bool is_ptx(std::string_view binary) {
  return binary.starts_with("//") && binary.find("\n.target sm_") != std::string_view::npos;
}

}  // namespace clscope
