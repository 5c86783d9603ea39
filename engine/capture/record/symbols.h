// Finds the function and the source line of a frame, in the module's own file, through elfutils.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "engine/capture/format/records.h"

struct Dwfl;
struct Dwfl_Module;

namespace clscope::capture {

class Symbols {
 public:
  // Leaves what the file does not tell.
  void name(Frame& frame);

 private:
  struct Module {
    std::shared_ptr<Dwfl> session;
    Dwfl_Module* module = nullptr;
  };
  const Module& module_at(const std::string& path);

  std::map<std::string, Module> modules_;
};

}  // namespace clscope::capture
