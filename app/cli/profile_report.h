// The flags of `run --profile`, and its report for people or as JSON.
#pragma once

#include "app/cli/command.h"
#include "engine/profile/profile.h"

namespace clscope::cli {

class JsonWriter;

struct ProfileFlags {
  bool wanted = false;
  ProfileRequest request;
};

// They write to `flags`.
std::vector<Option> profile_options(ProfileFlags& flags);

// Nothing unless it is wanted. Throws UsageError for a flag that goes only with --profile.
std::optional<LaunchProfile> profile_if_wanted(Invocation& call, const ProfileFlags& flags, Workbench& bench,
                                               const Workbench::Prepared& prepared, const DeviceInfo& device);

// The key "profile" and its object.
void write_profile(JsonWriter& json, const LaunchProfile& profile);
std::string profile_text(const LaunchProfile& profile, bool with_code);

}  // namespace clscope::cli
