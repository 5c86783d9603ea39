// A build that clscope's cache serves. The program keeps its own cl_program, which is never built, and so
// still sees its source; a second one, made from the cached binary, stands behind it.
#pragma once

#include <memory>

#include "app/recorder/call.h"
#include "engine/capture/format/requests.h"

namespace clscope::recorder {

struct CachedBuild {
  CachedBuild(cl_program loaded, std::string options, BuildRequest::Reply entry)
      : loaded(loaded), options(std::move(options)), entry(std::move(entry)) {}
  ~CachedBuild() { driver_of(loaded).clReleaseProgram(loaded); }
  CachedBuild(const CachedBuild&) = delete;
  CachedBuild& operator=(const CachedBuild&) = delete;

  cl_program loaded;
  std::string options;
  BuildRequest::Reply entry;

  // The answers that a build from source would have given.
  cl_int program_info(Call& call, cl_program own, cl_uint name, std::size_t room, void* value,
                      std::size_t* needed) const;
  cl_int build_info(Call& call, cl_device_id device, cl_uint name, std::size_t room, void* value,
                    std::size_t* needed) const;
  // For a driver that has lost them in the binary.
  cl_int argument_info(Call& call, const std::string& kernel, cl_uint index, cl_uint name, std::size_t room,
                       void* value, std::size_t* needed) const;
};

// One build's dealings with the cache.
class CacheLookup {
 public:
  CacheLookup(cl_program handle, cl_device_id device, const std::string& source, const char* options);

  // Null on a miss.
  std::shared_ptr<CachedBuild> load();
  // After the driver has built it: clscope then compiles and stores it elsewhere, so the program never waits.
  void report_built(Time duration);

  // The program's own, unless they must change with the included files, as NVIDIA's own cache overlooks
  // those.
  const char* options() const { return marked_options_.empty() ? options_ : marked_options_.c_str(); }

 private:
  std::string marked_options_;
  cl_program handle_;
  cl_device_id device_;
  const char* options_;
  BuildRequest request_;
  bool wanted_ = false;
};

}  // namespace clscope::recorder
