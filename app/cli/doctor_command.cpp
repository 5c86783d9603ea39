#include <fmt/format.h>

#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/json_writer.h"
#include "app/cli/terminal.h"
#include "engine/devices/device_directory.h"
#include "engine/devices/doctor.h"
#include "engine/text/units.h"
#include "engine/text/utf8.h"

namespace clscope::cli {
namespace {

void print_problems_json(const std::vector<Problem>& problems) {
  JsonWriter json;
  json.begin_object().key("problems").begin_array();
  for (const Problem& problem : problems) {
    json.begin_object().field("driver", problem.driver).field("message", problem.message);
    json.field("fix", problem.fix).field("minor", problem.minor).end_object();
  }
  json.end_array().end_object().print();
}

void print_text(const DeviceList& list, const std::vector<Problem>& problems) {
  const auto count = [](std::ptrdiff_t number, std::string_view noun) {
    return format_count(static_cast<std::uint64_t>(number), noun);
  };
  std::string text = fmt::format("Found {}, {} and {}.\n", count(std::ssize(list.devices), "device"),
                                 count(std::ranges::count(problems, false, &Problem::minor), "problem"),
                                 count(std::ranges::count(problems, true, &Problem::minor), "note"));
  for (const Problem& problem : problems) {
    text += fmt::format("\n{}: {}\n  {}\n  Fix: {}\n", problem.minor ? "Note" : "Problem", problem.driver,
                        problem.message, problem.fix);
  }
  print(printable(text));
}

int execute_doctor(Invocation& call) {
  call.session.devices().rescan();
  const std::shared_ptr<const DeviceList> list = call.session.devices().wait(call.progress);
  clear_progress();
  if (call.json) {
    print_problems_json(diagnose(*list));
  } else {
    print_text(*list, diagnose(*list));
  }
  return 0;
}

}  // namespace

Command doctor_command() {
  return {"doctor",
          "Tell why a GPU is missing, and how to fix it",
          {},
          execute_doctor,
          "It checks the .icd files and their libraries, the PCI bus, the device nodes and the variables "
          "that hide devices."};
}

}  // namespace clscope::cli
