#include "engine/child/kernel_task.h"

#include <dlfcn.h>

#include <cstdio>

#include "engine/child/device_memory.h"
#include "engine/child/device_run.h"
#include "engine/devices/device_directory.h"
#include "engine/system/process/messages.h"

namespace clscope {
namespace {

constexpr unsigned kStoreAlarmSeconds = 600;

cl::Device open_addressed(const std::string& address_text) {
  const DeviceAddress address = DeviceAddress::parse(address_text);
  cl::Device device = open_device(address);
  // A plugin takes its symbols from the Oclgrind that loads it.
  if (environment_variable("OCLGRIND_PLUGINS")) dlopen(address.library.c_str(), RTLD_NOW | RTLD_GLOBAL);
  return device;
}

class KernelServer {
 public:
  explicit KernelServer(ParentLink& parent) : parent_(parent) {
    console_.add_listener([&parent](const ConsoleLine& line) { parent.send(encode(Logged{line})); });
    cache_.on_waiting([&parent] { parent.send(encode(Waiting{})); });
  }

  // False once the process is to end.
  bool serve(const Message& order) {
    sent_ = {};
    if (const auto build = decode<BuildOrder>(order)) {
      reply(built(*build));
    } else if (const auto query = decode<GroupQuery>(order)) {
      reply(encode(GroupAnswer{group_chosen_by_driver(context_.value(), cache_, query->global)}));
    } else if (const auto run = decode<RunOrder>(order)) {
      reply(ran(*run));
    } else {
      return store(expect<StoreOrder>(order));
    }
    return true;
  }

 private:
  void reply(const Message& message) {
    console_.end_streams();
    parent_.send(encode(CacheActivity{cache_.take_activity()}));
    parent_.send(message);
  }

  Message built(const BuildOrder& order) {
    if (!context_) context_.emplace(open_addressed(order.device_address), &console_);
    programs_.clear();
    Built answer;
    try {
      for (const ProgramCode& code : order.programs) {
        programs_.push_back(build_user_program(*context_, cache_, code, order.outlines));
        answer.outlines.push_back(programs_.back().outline);
      }
    } catch (const BuildError& error) {
      const std::string message = error.what();
      return encode(Refusal{message.substr(0, message.find('\n')), error.log(), programs_.size()});
    }
    return encode(answer);
  }

  Message ran(const RunOrder& order) {
    try {
      sent_ = run_on_device(context_.value(), cache_, programs_, order,
                            [this](std::size_t step) { parent_.send(encode(Launched{step})); });
    } catch (const OrderRefused& refusal) {
      return encode(Refusal{refusal.what()});
    }
    return encode(sent_);
  }

  bool store(const StoreOrder& order) {
    if (order.leave) {
      // Never released: with its own cache off, PoCL would delete the folder into which the next command is
      // just unpacking the binary.
      static auto* const kept = new std::vector<UserProgram>;
      if (cache_.has_pending()) *kept = std::move(programs_);
      cache_.announce_pending();
      ParentLink::outlive_parent(kStoreAlarmSeconds);
      reply(encode(Stored{}));
    }
    cache_.store_pending();
    reply(encode(Stored{}));
    return !order.leave;
  }

  ParentLink& parent_;
  Console console_{0};
  std::optional<Context> context_;
  ProgramCache cache_{&console_};
  std::vector<UserProgram> programs_;
  RunReply sent_;  // its buffers must last until the parent has mapped them
};

// Standard output stays with the parent, so what a kernel printed arrives even if it then crashes.
void serve_kernel(ParentLink& parent) {
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  for (KernelServer server(parent); server.serve(parent.receive());) {
  }
}

}  // namespace

ChildTask kernel_task() { return {kKernelTask, serve_kernel}; }

}  // namespace clscope
