#include "tests/engine/cache/threads/stand_in_driver.h"

#include "engine/opencl/handles.h"
#include "engine/opencl/program.h"

namespace clscope {

struct Context::State {
  State() { context() = reinterpret_cast<cl_context>(this); }
  ~State() { context() = nullptr; }

  cl::Device device;
  cl::Context context;
  std::string name = "stand-in";
};

Context::Context(const cl::Device& /*device*/, DriverOutput* /*console*/)
    : state_(std::make_shared<State>()) {}
const cl::Device& Context::device() const { return state_->device; }
const cl::Context& Context::handle() const { return state_->context; }
const std::string& Context::device_name() const { return state_->name; }
const std::string& Context::driver_identity() const { return state_->name; }

struct Program::State {
  ProgramFacts facts;
};

Program Program::compile(const Context& /*context*/, const std::string& /*name*/, const std::string& source,
                         const std::string& /*options*/, const std::filesystem::path& /*include_folder*/,
                         bool /*prints*/) {
  if (test::while_compiling) test::while_compiling(source);
  return Program(std::make_shared<State>(State{{.build_log = source}}));
}

Program Program::load(const Context& /*context*/, const std::string& binary, const std::string& /*options*/,
                      ProgramFacts facts) {
  if (test::while_loading) test::while_loading(binary);
  facts.build_log = binary;
  return Program(std::make_shared<State>(State{std::move(facts)}));
}

const ProgramFacts& Program::facts() const { return state_->facts; }
std::string Program::binary() const { return build_log(); }

std::string Program::machine_code(const std::string& binary, const std::string& /*options*/) const {
  return test::while_assembling ? test::while_assembling(binary) : "";
}

}  // namespace clscope
