// What the parent asks of a child that shows what the driver makes of each step's kernel, and its answer.
#pragma once

#include "engine/launch/kernel_messages.h"

namespace clscope {

inline constexpr std::string_view kListingTask = "listing";

struct ListingOrder {
  static constexpr std::string_view kKind = "list";
  BuildOrder build;
  RunOrder run;
  std::filesystem::path driver_folder;  // where PoCL keeps the code of a launch; empty for another driver
};

struct KernelListing {
  std::string name;  // as the driver has it
  std::string build_log;
  std::uint64_t private_bytes = 0;
  Extent group;      // the step's, or the driver's choice
  std::string code;  // the program's PTX, or what objdump says of the kernel; empty where there is neither
};

struct Listed {
  static constexpr std::string_view kKind = "listed";
  std::vector<KernelListing> steps;
};

void serialize(auto& archive, ListingOrder& s) { archive(s.build, s.run, s.driver_folder); }
void serialize(auto& archive, KernelListing& s) {
  archive(s.name, s.build_log, s.private_bytes, s.group, s.code);
}
void serialize(auto& archive, Listed& s) { archive(s.steps); }

}  // namespace clscope
