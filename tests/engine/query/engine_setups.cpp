#include "tests/engine/query/engine_setups.h"

#include "engine/cache/program_cache.h"
#include "engine/opencl/handles.h"
#include "engine/system/files/paths.h"
#include "tests/support/test_context.h"

namespace clscope::test {

std::vector<EngineSetup> both_forms() {
  return {{"CpuForm", {.form = KernelForm::Cpu, .fusion = Fusion::Never}},
          {"GpuForm", {.form = KernelForm::Gpu, .fusion = Fusion::Never}}};
}

std::vector<EngineSetup> packed_setups() {
  std::vector<EngineSetup> setups = both_forms();
  for (EngineSetup& setup : setups) {
    setup.name = "Packed" + setup.name;
    setup.settings.packing = Packing::Always;
  }
  return setups;
}

std::vector<EngineSetup> every_setup() {
  std::vector<EngineSetup> setups = both_forms();
  setups.push_back({"NoFp64", {.fusion = Fusion::Never, .hide_fp64 = true}});
  setups.push_back({"SmallBudget", {.fusion = Fusion::Never, .memory_budget = 32 << 10}});
  setups.push_back(
      {"GpuFormBudget", {.form = KernelForm::Gpu, .fusion = Fusion::Never, .memory_budget = 64 << 10}});
  setups.push_back({"TinyBudget", {.fusion = Fusion::Never, .memory_budget = 1 << 10}});
  for (const EngineSetup& packed : packed_setups()) setups.push_back(packed);
  setups.push_back({"ThreeDevices", {.fusion = Fusion::Never}, 3});
  return setups;
}

std::vector<EngineSetup> fused_setups() {
  return {{"CpuForm", {.form = KernelForm::Cpu, .fusion = Fusion::Always}},
          {"GpuForm", {.form = KernelForm::Gpu, .fusion = Fusion::Always}}};
}

ProgramCache& shared_cache() {
  static auto* const cache = new ProgramCache;  // never destroyed: by then the driver may have shut down
  return *cache;
}

std::unique_ptr<QueryEngine> make_engine(const EngineSetup& setup) {
  static auto* const contexts = new std::vector{std::make_shared<Context>(test_context())};
  while (std::ssize(*contexts) < setup.devices)
    contexts->push_back(std::make_shared<Context>(test_context().device()));
  auto engine = std::make_unique<QueryEngine>(shared_cache());
  QuerySettings settings = setup.settings;
  settings.answerer = Answerer::Device;
  engine->set_settings(settings);
  engine->use_devices({contexts->begin(), contexts->begin() + setup.devices});
  return engine;
}

std::uint64_t rounds(int usual) {
  const double effort = std::stod(environment_variable("CLSCOPE_TEST_EFFORT").value_or("1"));
  return std::max<std::uint64_t>(1, static_cast<std::uint64_t>(usual * effort));
}

bool WithEngine::lacks_fp64(std::string_view fault) {
  return fault.find("fp64") != std::string_view::npos &&
         (GetParam().settings.hide_fp64 || !test_context().has_extension("cl_khr_fp64"));
}

}  // namespace clscope::test
