#include "app/recorder/cached_build.h"

#include <dlfcn.h>

#include <algorithm>
#include <climits>
#include <cstring>

#include "app/recorder/asking.h"

namespace clscope::recorder {
namespace {

cl_int give_text(Call& call, const std::string& text, std::size_t room, void* value, std::size_t* needed) {
  return call.forward(answer, text.c_str(), text.size() + 1, room, value, needed);
}

template <class T>
cl_int give_number(Call& call, T number, std::size_t room, void* value, std::size_t* needed) {
  return call.forward(answer, &number, sizeof number, room, value, needed);
}

}  // namespace

cl_int CachedBuild::program_info(Call& call, cl_program own, cl_uint name, std::size_t room, void* value,
                                 std::size_t* needed) const {
  if (name == CL_PROGRAM_BINARY_SIZES) return give_number(call, entry.binary.size(), room, value, needed);
  if (name == CL_PROGRAM_BINARIES && value != nullptr && room >= sizeof(char*)) {
    char* const target = *static_cast<char**>(value);
    if (target != nullptr) entry.binary.copy(target, entry.binary.size());
    return give_number(call, target, room, value, needed);
  }
  const bool of_the_build = name == CL_PROGRAM_NUM_KERNELS || name == CL_PROGRAM_KERNEL_NAMES ||
                            name == CL_PROGRAM_BINARIES || name == CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT ||
                            name == CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT;
  return call.forward(driver_of(own).clGetProgramInfo, of_the_build ? loaded : own, name, room, value,
                      needed);
}

cl_int CachedBuild::build_info(Call& call, cl_device_id device, cl_uint name, std::size_t room, void* value,
                               std::size_t* needed) const {
  const auto real = driver_of(loaded).clGetProgramBuildInfo;
  if (name != CL_PROGRAM_BUILD_LOG ||
      real(loaded, device, CL_PROGRAM_BUILD_STATUS, 0, nullptr, nullptr) != CL_SUCCESS)
    return call.forward(real, loaded, device, name, room, value, needed);
  return give_text(call, entry.log, room, value, needed);
}

cl_int CachedBuild::argument_info(Call& call, const std::string& kernel, cl_uint index, cl_uint name,
                                  std::size_t room, void* value, std::size_t* needed) const {
  const auto found = std::ranges::find(entry.kernels, kernel, &KernelInfo::name);
  if (options.find("-cl-kernel-arg-info") == std::string::npos || found == entry.kernels.end() ||
      index >= found->arguments.size())
    return call.status;
  const ArgumentInfo& argument = found->arguments[index];
  if (name == CL_KERNEL_ARG_NAME || name == CL_KERNEL_ARG_TYPE_NAME)
    return give_text(call, name == CL_KERNEL_ARG_NAME ? argument.name : argument.type, room, value, needed);
  if (name == CL_KERNEL_ARG_TYPE_QUALIFIER)
    return give_number(call, argument.qualifiers, room, value, needed);
  if (name != CL_KERNEL_ARG_ADDRESS_QUALIFIER && name != CL_KERNEL_ARG_ACCESS_QUALIFIER) return call.status;
  return give_number(call, name == CL_KERNEL_ARG_ADDRESS_QUALIFIER ? argument.address_space : argument.access,
                     room, value, needed);
}

CacheLookup::CacheLookup(cl_program handle, cl_device_id device, const std::string& source,
                         const char* options)
    : handle_(handle), device_(device), options_(options) {
  const auto device_text = [&](cl_uint name) {
    return query_text(driver_of(device).clGetDeviceInfo, device, name);
  };
  auto* platform = query<cl_platform_id>(driver_of(device).clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
  const auto platform_text = [&](cl_uint name) {
    return query_text(driver_of(platform).clGetPlatformInfo, platform, name);
  };
  Dl_info library{};
  std::array<char, PATH_MAX> folder{};
  if (platform == nullptr || getcwd(folder.data(), folder.size()) == nullptr ||
      dladdr(reinterpret_cast<void*>(driver_of(platform).clGetPlatformInfo), &library) == 0)
    return;
  request_ = {library.dli_fname,
              device_text(CL_DEVICE_NAME),
              platform_text(CL_PLATFORM_NAME) + "; " + platform_text(CL_PLATFORM_VERSION) + "; " +
                  device_text(CL_DEVICE_VERSION) + "; driver " + device_text(CL_DRIVER_VERSION),
              source,
              options == nullptr ? "" : options,
              folder.data()};
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry)
    request_.environment.emplace_back(*entry);
}

std::shared_ptr<CachedBuild> CacheLookup::load() {
  std::optional<BuildRequest::Reply> entry = request_.source.empty() ? std::nullopt : ask(request_);
  if (!entry) return nullptr;
  wanted_ = entry->wanted;
  if (entry->marked_options != request_.options) marked_options_ = entry->marked_options;
  const cl_icd_dispatch& real = driver_of(handle_);
  auto* context = query<cl_context>(real.clGetProgramInfo, handle_, CL_PROGRAM_CONTEXT);
  for (const std::string* binary : {&entry->machine_code, &entry->binary}) {
    const std::size_t size = binary->size();
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary->data());
    cl_program loaded = size == 0 ? nullptr
                                  : driver_of(context).clCreateProgramWithBinary(context, 1, &device_, &size,
                                                                                 &bytes, nullptr, nullptr);
    if (loaded == nullptr) continue;
    if (driver_of(loaded).clBuildProgram(loaded, 1, &device_, options_, nullptr, nullptr) == CL_SUCCESS)
      return std::make_shared<CachedBuild>(loaded, request_.options, std::move(*entry));
    driver_of(loaded).clReleaseProgram(loaded);
  }
  return nullptr;
}

void CacheLookup::report_built(Time duration) {
  const auto info = driver_of(handle_).clGetProgramBuildInfo;
  if (!wanted_ || query<cl_build_status>(info, handle_, device_, CL_PROGRAM_BUILD_STATUS) == CL_BUILD_ERROR)
    return;
  request_.built = true;
  request_.log = query_text(info, handle_, device_, CL_PROGRAM_BUILD_LOG);
  request_.duration = duration;
  ask(request_);
}

}  // namespace clscope::recorder
