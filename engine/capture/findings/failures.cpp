// Calls and builds that failed.
#include <fmt/core.h>

#include <map>

#include "engine/capture/findings/findings.h"
#include "engine/capture/views/wording.h"
#include "engine/opencl/status.h"
#include "engine/text/ascii.h"
#include "engine/text/units.h"

namespace clscope::capture {
namespace {

bool is_compilers_verdict(const std::string& status) {
  return is_one_of(status,
                   {"CL_BUILD_PROGRAM_FAILURE", "CL_COMPILE_PROGRAM_FAILURE", "CL_LINK_PROGRAM_FAILURE",
                    "CL_INVALID_BUILD_OPTIONS", "CL_INVALID_COMPILER_OPTIONS", "CL_INVALID_LINKER_OPTIONS"});
}

// Healthy programs ask for devices and properties that are not there. Asking with a bad object is a fault.
bool is_probing(std::string_view function, const std::string& status) {
  if (function == "clCreateContextFromType") return status == "CL_DEVICE_NOT_FOUND";
  return function.starts_with("clGet") &&
         !is_one_of(status, {"CL_INVALID_CONTEXT", "CL_INVALID_COMMAND_QUEUE", "CL_INVALID_MEM_OBJECT",
                             "CL_INVALID_PROGRAM", "CL_INVALID_KERNEL", "CL_INVALID_EVENT"});
}

std::string_view advice_for(const std::string& status) {
  static const std::map<std::string_view, std::string_view> known{
      {"CL_INVALID_KERNEL_ARGS", "Set every argument of the kernel before the launch."},
      {"CL_INVALID_KERNEL_NAME", "Check the kernel's name against the source, and any #if around it."},
      {"CL_INVALID_ARG_SIZE",
       "Pass the size of the parameter's own type: sizeof(cl_mem) for a buffer, 4 for an int or a float."},
      {"CL_INVALID_ARG_INDEX", "The kernel has fewer parameters; they count from 0."},
      {"CL_INVALID_WORK_GROUP_SIZE",
       "The local size must divide the global size, fit CL_KERNEL_WORK_GROUP_SIZE and match any "
       "reqd_work_group_size."},
      {"CL_INVALID_WORK_ITEM_SIZE",
       "Keep each dimension of the local size within CL_DEVICE_MAX_WORK_ITEM_SIZES."},
      {"CL_INVALID_BUFFER_SIZE", "A buffer needs at least 1 byte, and at most CL_DEVICE_MAX_MEM_ALLOC_SIZE."},
      {"CL_INVALID_MEM_OBJECT", "Check that the buffer was created, and has not been released."},
      {"CL_INVALID_VALUE", "Check the call's sizes, offsets and pointers against its objects."},
      {"CL_MEM_OBJECT_ALLOCATION_FAILURE",
       "Release what is no longer needed; the memory track shows what was live."},
      {"CL_OUT_OF_RESOURCES",
       "On a GPU this often reports an earlier kernel's bad access. Replay the launches before it with "
       "Check."},
  };
  const auto found = known.find(status);
  return found == known.end() ? "Check this call's status in the program, and what it is given."
                              : found->second;
}

std::string first_error(const Capture& capture, const Build& build) try {
  const std::string log = capture.blob(build.log);
  const std::size_t error = log.find("error");
  const std::size_t start = error == std::string::npos ? 0 : log.rfind('\n', error) + 1;
  const std::string line = log.substr(start, std::min<std::size_t>(log.find('\n', start) - start, 300));
  return line.empty() ? "." : ": " + line;
} catch (const Error&) {
  return ".";
}

std::string times_text(std::size_t count) { return count == 1 ? "" : " " + format_count(count, "time"); }

}  // namespace

void find_failed_calls(const Capture& capture, std::vector<Finding>& findings) {
  struct Group {
    std::size_t count = 0;
    Finding finding{"failed_call", "A call failed", true};
  };
  std::map<std::tuple<std::uint16_t, std::int32_t, Id>, Group> groups;
  for (const Call& call : capture.calls) {
    if (call.status == 0) continue;
    Group& group = groups[{call.function, call.status, Capture::details(call).stack}];
    ++group.count;
    group.finding.cost_ns += static_cast<double>(call.duration);
    group.finding.add_call(static_cast<Index>(&call - capture.calls.data()));
  }
  for (auto& [key, group] : groups) {
    const Call& call = capture.calls[group.finding.calls.front()];
    const std::string status = status_name(call.status), arguments = arguments_text(capture, call);
    if (is_probing(capture.name(call), status) || (call.work == Work::Build && is_compilers_verdict(status)))
      continue;
    group.finding.message =
        fmt::format("{} failed{} with {}{}{}.", capture.name(call), times_text(group.count), status,
                    origin_text(capture, std::get<2>(key)), arguments.empty() ? "" : ", given " + arguments);
    group.finding.advice = advice_for(status);
    findings.push_back(std::move(group.finding));
  }
}

void find_failed_builds(const Capture& capture, std::vector<Finding>& findings) {
  std::map<std::pair<Digest, std::string>, std::vector<Index>> groups;
  for (Index index = 0; index < capture.builds.size(); ++index) {
    const Build& build = capture.builds[index];
    if (is_compilers_verdict(status_name(build.status)))
      groups[{build.facts.program, build.facts.options}].push_back(index);
  }
  for (const auto& [key, builds] : groups) {
    const Build& first = capture.builds[builds.front()];
    Finding finding{"failed_build", "A build failed", true,
                    fmt::format("Build {} failed{} with {}{}{}", builds.front() + 1,
                                times_text(builds.size()), status_name(first.status),
                                origin_text(capture, first.facts.stack), first_error(capture, first)),
                    "Open the build to see its log on its source's lines."};
    finding.build = builds.front();
    for (const Index index : builds) {
      finding.cost_ns += static_cast<double>(capture.builds[index].duration);
      finding.add_call(capture.builds[index].call);
    }
    findings.push_back(std::move(finding));
  }
}

}  // namespace clscope::capture
