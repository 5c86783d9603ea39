#include "engine/rerun/cached_builds.h"

#include <re2/re2.h>

#include <algorithm>

#include "engine/cache/include_scan.h"
#include "engine/cache/program_cache.h"
#include "engine/launch/store_messages.h"
#include "engine/system/process/child_process.h"
#include "engine/system/process/messages.h"

namespace clscope {
namespace {

using capture::BuildRequest;

// Drivers read these, and some change what they compile.
bool is_drivers_variable(std::string_view entry) {
  const std::string_view name = entry.substr(0, entry.find('='));
  return name.find("CACHE") == name.npos &&
         std::ranges::any_of(std::array{"POCL_", "OCLGRIND_", "AMD_OCL_", "CLOVER_", "RUSTICL_", "IGC_",
                                        "CL_CONFIG_", "CLVK_"},
                             [&](const char* prefix) { return name.starts_with(prefix); });
}

// The first kernel's name, by which the Cache page lists the program.
std::string routine_of(const std::string& source) {
  static const RE2 definition(R"((?s)kernel .*?void\s+(\w{1,80})\s*\()", RE2::Latin1);
  std::string name = "program";
  RE2::PartialMatch(source, definition, &name);
  return name;
}

// Nothing for a build that cannot be kept.
std::optional<BuildIdentity> identity_of(const BuildRequest& request) {
  std::vector<std::string> variables;
  std::ranges::copy_if(request.environment, std::back_inserter(variables), is_drivers_variable);
  std::ranges::sort(variables);
  std::string driver = request.driver;
  for (const std::string& entry : variables) {
    // The scan takes further include folders from this process's variables, not from the program's.
    const std::size_t equals = entry.find('=');
    if (entry.find("-i", equals) != entry.npos || entry.find("-I", equals) != entry.npos) {
      if (environment_variable(entry.substr(0, equals).c_str()) != entry.substr(equals + 1))
        return std::nullopt;
    }
    driver += "; " + entry;
  }
  std::filesystem::current_path(request.folder);
  const IncludeScan scan = scan_includes({.source = request.source, .options = request.options});
  if (!scan.complete() || !scan.unreadable.empty()) return std::nullopt;
  return BuildIdentity{routine_of(request.source), "recorded", request.device, driver, request.options,
                       digest(request.source),     scan.files};
}

capture::KernelInfo info_of(const KernelSignature& kernel) {
  constexpr std::array<std::uint32_t, 5> kSpaces{0x119E, 0x119E, 0x119B, 0x119D, 0x119C};
  constexpr std::array<std::uint32_t, 4> kAccesses{0x11A3, 0x11A0, 0x11A1, 0x11A2};
  capture::KernelInfo info{kernel.name};
  for (const KernelParameter& parameter : kernel.parameters) {
    info.arguments.push_back(
        {parameter.name, parameter.type, kSpaces.at(static_cast<std::size_t>(parameter.space)),
         kAccesses.at(static_cast<std::size_t>(parameter.access)), parameter.is_const ? 1U : 0U});
  }
  return info;
}

// False where the child has gone.
bool is_accepted(ChildProcess& child, Message message) {
  bool accepted = false;
  child.send(std::move(message));
  child.set_time_limit(20);
  child.wait_until([&] { return accepted; }, {.on_message = [&](const Message&) { accepted = true; }});
  return accepted;
}

}  // namespace

CachedBuilds::CachedBuilds(const ProgramCache& cache)
    : folder_(std::filesystem::absolute(cache.folder())), disk_(folder_ / "programs") {}

CachedBuilds::~CachedBuilds() {
  for (const auto& [driver, child] : children_) {
    if (is_accepted(*child, encode(NoMoreEntries{}))) child->release();
  }
}

BuildRequest::Reply CachedBuilds::answer(const BuildRequest& request) {
  const std::optional<BuildIdentity> identity = identity_of(request);
  if (!identity) return {};
  const std::string key = key_of(*identity);
  if (request.built) {
    if (missed_.contains(key) && !std::exchange(missed_[key], true)) store(request, *identity);
    return {};
  }
  // An earlier run may still be storing it. This run's own misses are never waited for.
  if (!missed_.contains(key) && disk_.is_marked(key)) disk_.await(key);
  std::optional<CacheRecord> record;
  try {
    record = disk_.read(key);
  } catch (const Error&) {
    disk_.remove(key);
  }
  if (!record || record->source != request.source)
    return {.wanted = !missed_[key],
            .marked_options =
                with_build_mark(request.options, {identity->includes, !identity->includes.empty()})};
  disk_.mark_used(key, std::chrono::system_clock::now());
  BuildRequest::Reply reply{std::move(record->binary), std::move(record->machine_code),
                            std::move(record->facts.build_log)};
  for (const KernelSignature& kernel : record->facts.kernels) reply.kernels.push_back(info_of(kernel));
  return reply;
}

void CachedBuilds::store(const BuildRequest& request, const BuildIdentity& identity) {
  std::unique_ptr<ChildProcess>& child = children_[identity.driver];
  if (child == nullptr || !child->is_alive()) {
    EnvironmentChanges environment;
    for (const auto& entry : user_environment()) environment[entry.first] = std::nullopt;
    for (const std::string& entry : request.environment)
      environment[entry.substr(0, entry.find('='))] = entry.substr(entry.find('=') + 1);
    environment["CLSCOPE_CACHE_DIR"] = folder_;
    child = std::make_unique<ChildProcess>(ChildOptions{std::string(kStoreTask), environment});
  }
  const CacheRecord record{
      {identity, "a recorded program built it", static_cast<double>(request.duration) / 1e6},
      request.source,
      request.folder,
      {request.log}};
  is_accepted(*child, encode(EntryOrder{request.library, request.driver, encode_record(record)}));
}

}  // namespace clscope
