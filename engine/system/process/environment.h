// The environment as the user gave it. The ICD loader can be steered only through this process's own
// variables, so they are changed for a moment; nothing that is read through here shows that.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

namespace clscope {

using Environment = std::map<std::string, std::string>;
using EnvironmentChanges = std::map<std::string, std::optional<std::string>>;  // nullopt unsets

// Nothing where it is unset or empty.
std::optional<std::string> environment_variable(const char* name);

// What a child process starts with.
Environment user_environment(const EnvironmentChanges& changes = {});

// Calls `work` while libraries see those changes. One thread at a time.
void with_variables(const EnvironmentChanges& changes, const std::function<void()>& work);

}  // namespace clscope
