// A workbench for tests, and launches of one program and one step.
#pragma once

#include <gmock/gmock.h>

#include "engine/console/console.h"
#include "engine/workbench/files/launch_file.h"
#include "engine/workbench/perform.h"
#include "tests/support/places.h"
#include "tests/support/test_context.h"

namespace clscope {

constexpr double kPatientSeconds = 600;

inline std::vector<double> numbers(const RunResult& result, const std::string& name) {
  const DataArray& data = result.array(name).data;
  std::vector<double> values;
  for (std::size_t index = 0; index < data.numbers(); ++index)
    values.push_back(static_cast<double>(data.number(index)));
  return values;
}

inline Launch launch_of(const ProgramSource& program, const LaunchStep& step) {
  return {.programs = {{program}}, .steps = {step}, .time_limit_seconds = kPatientSeconds};
}

inline Launch fault(const std::string& kernel, const Texts& arguments, const std::string& global = "4",
                    const std::string& local = "4") {
  return launch_of(open_program(test::source_folder() / "tests/engine/workbench/fixtures/faults.cl").main,
                   {kernel, global, local, {}, arguments});
}

class KernelRun : public testing::Test {
 protected:
  RunResult run(Launch launch, const DeviceInfo& device = test::test_device(),
                const RunRequest& request = {}) {
    if (launch.time_limit_seconds == kDefaultTimeLimitSeconds) launch.time_limit_seconds = kPatientSeconds;
    return perform(bench, bench.prepare(launch, device).recording, device, request);
  }
  RunResult run_checked(const Launch& launch, const std::optional<DeviceInfo>& simulator) {
    return run(launch, test::test_device(), {.check = CheckRequest{simulator}});
  }
  RunResult run_source(const std::string& source, const Texts& arguments, const std::string& options = "") {
    return run(launch_of({.routine = "test.cl", .source = source, .options = options},
                         {.global = "1", .arguments = arguments}));
  }
  void expect_failure(const Launch& launch, const std::string& message) {
    EXPECT_THAT([&] { run(launch); }, testing::ThrowsMessage<Error>(testing::HasSubstr(message)));
  }
  void expect_next_run_to_work() {
    EXPECT_THAT(numbers(run(fault("shifted", {{"out", "zeros:5"}, {"shift", "1"}})), "out"),
                testing::ElementsAre(0, 7, 7, 7, 7));
  }

  Console console;
  ProgramCache cache{&console};
  Workbench bench{console, cache};
};

}  // namespace clscope
