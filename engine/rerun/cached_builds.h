// Serves a recorded program's builds from the cache, and has those that it lacks compiled and stored
// elsewhere.
#pragma once

#include <map>
#include <memory>

#include "engine/cache/entry_folder.h"
#include "engine/capture/format/requests.h"

namespace clscope {

class ChildProcess;
class ProgramCache;

// It changes this process's working folder to the program's, where that looks for includes.
class CachedBuilds {
 public:
  explicit CachedBuilds(const ProgramCache& cache);
  // Leaves the children to finish by themselves.
  ~CachedBuilds();
  CachedBuilds(const CachedBuilds&) = delete;
  CachedBuilds& operator=(const CachedBuilds&) = delete;

  capture::BuildRequest::Reply answer(const capture::BuildRequest& request);

 private:
  void store(const capture::BuildRequest& request, const BuildIdentity& identity);

  std::filesystem::path folder_;
  EntryFolder disk_;
  std::map<std::string, bool> missed_;                             // by key: whether it is being stored
  std::map<std::string, std::unique_ptr<ChildProcess>> children_;  // by driver
};

}  // namespace clscope
