#include "engine/child/store_task.h"

#include <fcntl.h>
#include <sys/resource.h>

#include <future>
#include <map>

#include "engine/cache/entry_folder.h"
#include "engine/cache/include_scan.h"
#include "engine/cache/program_cache.h"
#include "engine/devices/drivers/icd_loader.h"
#include "engine/launch/store_messages.h"
#include "engine/opencl/handles.h"
#include "engine/system/process/environment.h"
#include "engine/system/process/messages.h"

namespace clscope {
namespace {

constexpr unsigned kLongestSeconds = 3600;
constexpr int kNiceness = 10;

class Storer {
 public:
  const EntryFolder& disk() const { return disk_; }

  void store(const EntryOrder& order, CacheRecord record, const StoringMark& mark) {
    const BuildIdentity& identity = record.summary.identity;
    const ProgramSource source{identity.routine, {}, record.source, identity.options};
    const Context* context = context_for(order, identity.device);
    if (context == nullptr || !mark.stands()) return;
    std::filesystem::current_path(record.folder);
    // A header that is saved meanwhile would put the new code under the old key.
    const IncludeScan scan = scan_includes(source);
    if (scan.files != identity.includes) return;
    const Program program = Program::compile(*context, source.routine, source.source,
                                             with_build_mark(source.options, scan), {}, scan.mentions_printf);
    record.binary = program.binary();
    record.summary.binary_bytes = record.binary.size();
    record.facts = {record.facts.build_log, program.kernels(), program.facts().prints};
    if (environment_variable("CUDA_CACHE_DISABLE") == "1")
      record.machine_code = program.machine_code(record.binary, source.options);
    if (record.binary.empty() || scan_includes(source) != scan || !mark.stands()) return;
    disk_.write(key_of(identity), record);
    cache_.set_size_limit(cache_.size_limit());  // which evicts what is over it
  }

 private:
  const Context* context_for(const EntryOrder& order, const std::string& device_name) {
    const auto [place, is_new] = contexts_.try_emplace({order.library, device_name});
    if (!is_new) return place->second.get();
    start_icd_loader({order.library});
    for (cl_platform_id platform : platforms_of(order.library)) {
      for (cl_device_id handle : devices_of(platform)) {
        const cl::Device device(handle);
        if (place->second != nullptr || device.getInfo<CL_DEVICE_NAME>() != device_name) continue;
        auto context = std::make_unique<Context>(device);
        if (without_white_space(context->driver_identity())
                .starts_with(without_white_space(order.device_driver)))
          place->second = std::move(context);
      }
    }
    return place->second.get();
  }

  static std::string without_white_space(std::string text) {
    std::erase_if(text, [](unsigned char letter) { return letter <= ' '; });
    return text;
  }

  ProgramCache cache_;
  EntryFolder disk_{cache_.folder() / "programs"};
  std::map<std::pair<std::string, std::string>, std::unique_ptr<Context>> contexts_;
};

void serve_store(ParentLink& parent) {
  setpriority(PRIO_PROCESS, 0, kNiceness);
  dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);  // nobody reads the compiler's words
  Storer storer;
  std::shared_future<void> latest;
  while (auto order = decode<EntryOrder>(parent.receive())) {
    CacheRecord record = decode_record(order->record);
    std::shared_ptr<StoringMark> mark = storer.disk().mark(key_of(record.summary.identity));
    parent.send(encode(Accepted{}));
    if (mark == nullptr) continue;
    // One after another. An entry that fails is simply missing next time.
    latest = std::async(std::launch::async, [&storer, earlier = latest, order = std::move(*order),
                                             record = std::move(record), mark = std::move(mark)]() mutable {
      const std::shared_ptr<StoringMark> held = std::move(mark);
      if (earlier.valid()) std::exchange(earlier, {}).wait();
      storer.store(order, std::move(record), *held);
    });
  }
  ParentLink::outlive_parent(kLongestSeconds);
  parent.send(encode(Accepted{}));
  if (latest.valid()) latest.wait();
}

}  // namespace

ChildTask store_task() { return {kStoreTask, serve_store}; }

}  // namespace clscope
