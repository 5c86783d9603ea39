// The engine's public face: one console, one program cache, the devices, and the tables to query.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/job/progress.h"

namespace clscope {

class Console;
class Context;
class DeviceDirectory;
class ProgramCache;
class QueryEngine;
struct DeviceInfo;

// Every call is synchronous, and each part is made at its first use. The query engine belongs to
// one thread at a time; everything else may be called from any thread.
class Session {
 public:
  Session();
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  Console& console();
  ProgramCache& cache();
  DeviceDirectory& devices();

  // Each text is `gpu`, `cpu`, a position in the ranking or part of a name. None means the best-ranked
  // device that works. Nothing is looked up or opened until a device is needed.
  enum class IfMissing : bool { Fail, UseDefault };
  void choose_devices(std::vector<std::string> texts, IfMissing if_missing = IfMissing::Fail);
  void use_devices(std::vector<DeviceInfo> devices);

  // The chosen devices, at least one. Waits for the drivers' probes; throws Error if none matches.
  std::vector<DeviceInfo> active_devices(const Progress& progress = {});

  // The context of the first active device, of every active device, or of any one device.
  std::shared_ptr<Context> context(const Progress& progress = {});
  std::vector<std::shared_ptr<Context>> contexts(const Progress& progress = {});
  std::shared_ptr<Context> context_of(const DeviceInfo& device);

  // The query engine, set to the active devices. Ask again for each job, as they may have changed.
  // On a machine without one, it leaves every query to DuckDB.
  QueryEngine& queries(const Progress& progress = {});
  // The same engine with no device opened until a query needs one.
  QueryEngine& queries_without_devices();

  // Stores the binaries of new programs. Call it once the user has a result.
  void store_pending_programs();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace clscope
