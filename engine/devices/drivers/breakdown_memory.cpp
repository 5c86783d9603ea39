#include "engine/devices/drivers/breakdown_memory.h"

#include <fmt/format.h>

#include "engine/devices/device_notes.h"
#include "engine/devices/drivers/driver_variables.h"
#include "engine/system/files/paths.h"

namespace clscope {
namespace {

constexpr std::string_view kTopic = "breakdown";
constexpr std::string_view kUnansweredOnce = "?";

std::string key_of(const Driver& driver) {
  std::error_code ignored;
  std::string key =
      fmt::format("{} {}", driver.file.string(),
                  std::filesystem::last_write_time(driver.file, ignored).time_since_epoch().count());
  for (const DriverVariable& variable : kDriverVariables) {
    key += "\n" + environment_variable(variable.name).value_or("");
  }
  return key;
}

}  // namespace

std::optional<std::string> remembered_breakdown(const Driver& driver) {
  if (driver.file.empty()) return std::nullopt;
  const std::optional<std::string> note = read_note(kTopic, key_of(driver));
  return note == kUnansweredOnce ? std::nullopt : note;
}

void remember_breakdown(const Driver& driver, const std::string& breakdown) {
  write_note(kTopic, key_of(driver), breakdown);
}

void forget_breakdown(const Driver& driver) { erase_note(kTopic, key_of(driver)); }

void remember_unanswered(const Driver& driver) {
  const std::string key = key_of(driver);
  write_note(kTopic, key, read_note(kTopic, key) ? "did not answer, twice in a row" : kUnansweredOnce);
}

}  // namespace clscope
