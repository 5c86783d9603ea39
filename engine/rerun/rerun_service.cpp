#include "engine/rerun/rerun_service.h"

#include "engine/cache/program_cache.h"
#include "engine/devices/device_directory.h"
#include "engine/rerun/cached_builds.h"
#include "engine/rerun/replacement.h"
#include "engine/session.h"

namespace clscope {
namespace {

using capture::KernelRequest;
using capture::SizesRequest;

std::string first_line(const std::exception& error) {
  const std::string_view text = error.what();
  return std::string(text.substr(0, text.find('\n')));
}

}  // namespace

struct RerunService::State {
  Session& session;
  std::filesystem::path folder = std::filesystem::current_path();
  std::vector<Replacement> replacements;
  std::optional<CachedBuilds> builds;
  std::optional<Workbench> bench;

  // Any device can tell a kernel's parameters, but only the program's knows its own limits.
  DeviceInfo device_called(const std::string& name) const try {
    return session.devices().select({name}).front();
  } catch (const Error&) {
    return session.active_devices().front();
  }

  KernelRequest::Reply answer(const KernelRequest& request) {
    std::filesystem::current_path(folder);
    KernelRequest::Reply refused;
    for (Replacement& replacement : replacements) {
      if (!replacement.may_be_called(request.kernel)) continue;
      if (!bench) bench.emplace(session.console(), session.cache());
      try {
        std::optional<KernelRequest::Reply> reply =
            replacement.fit(request, *bench, device_called(request.device), session.cache().folder());
        if (!reply) continue;
        reply->replacement = static_cast<std::uint32_t>(&replacement - replacements.data() + 1);
        return *reply;
      } catch (const Error& error) {
        refused.refusal = first_line(error);
      }
    }
    return refused;
  }

  SizesRequest::Reply answer(const SizesRequest& request) const try {
    return replacements.at(request.replacement - 1).sizes_for(request);
  } catch (const Error& error) {
    return {first_line(error)};
  }

  capture::BuildRequest::Reply answer(const capture::BuildRequest& request) {
    if (!builds) {
      std::filesystem::current_path(folder);
      builds.emplace(session.cache());
    }
    return builds->answer(request);
  }

  template <class Request>
  std::string reply_to(std::string_view fields) {
    typename Request::Reply reply = answer(capture::decoded_message<Request>(fields).value());
    return capture::encoded(reply);
  }
};

RerunService::RerunService(Session& session, const std::vector<std::filesystem::path>& launches)
    : state_(new State{session}) {
  for (const std::filesystem::path& file : launches) state_->replacements.emplace_back(file);
}

RerunService::~RerunService() {
  if (state_->bench) state_->bench->leave(0);
}

std::string RerunService::answer(char tag, std::string_view fields) {
  if (tag == KernelRequest::kTag) return state_->reply_to<KernelRequest>(fields);
  return tag == SizesRequest::kTag ? state_->reply_to<SizesRequest>(fields)
                                   : state_->reply_to<capture::BuildRequest>(fields);
}

}  // namespace clscope
