#include "engine/system/process/environment.h"

#include <unistd.h>

#include <cstdlib>
#include <mutex>
#include <string_view>

namespace clscope {
namespace {

std::mutex variables_mutex;
EnvironmentChanges users_values;  // of the variables that are changed just now

void assign(const EnvironmentChanges& values) {
  for (const auto& [name, value] : values) {
    if (value) {
      setenv(name.c_str(), value->c_str(), 1);
    } else {
      unsetenv(name.c_str());
    }
  }
}

std::optional<std::string> current_value(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

void apply(const EnvironmentChanges& changes, Environment& environment) {
  for (const auto& [name, value] : changes) {
    if (value) {
      environment[name] = *value;
    } else {
      environment.erase(name);
    }
  }
}

}  // namespace

std::optional<std::string> environment_variable(const char* name) {
  const std::scoped_lock lock(variables_mutex);
  const auto changed = users_values.find(name);
  std::optional<std::string> value = changed == users_values.end() ? current_value(name) : changed->second;
  if (value && value->empty()) return std::nullopt;
  return value;
}

Environment user_environment(const EnvironmentChanges& changes) {
  const std::scoped_lock lock(variables_mutex);
  Environment environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text(*entry);
    if (const std::size_t equals = text.find('='); equals != std::string_view::npos)
      environment.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  clscope::apply(users_values, environment);
  clscope::apply(changes, environment);
  return environment;
}

void with_variables(const EnvironmentChanges& changes, const std::function<void()>& work) {
  struct Restore {
    ~Restore() {
      const std::scoped_lock lock(variables_mutex);
      assign(users_values);
      users_values.clear();
    }
  } const restore;
  {
    const std::scoped_lock lock(variables_mutex);
    for (const auto& change : changes) users_values[change.first] = current_value(change.first.c_str());
    assign(changes);
  }
  work();
}

}  // namespace clscope
