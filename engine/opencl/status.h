// OpenCL's status codes by name, and the errors that carry them.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "engine/job/error.h"

namespace clscope {

// "CL_INVALID_ARG_SIZE", or "status -9999" for a code that no specification names.
std::string status_name(std::int32_t status);

// A failed OpenCL call. The message is "<action> failed: <status by name>".
class OpenClError : public Error {
 public:
  OpenClError(const std::string& action, std::int32_t status);
  std::int32_t status() const { return status_; }

 private:
  std::int32_t status_;
};

// A program that does not compile. The message ends with the log.
class BuildError : public Error {
 public:
  BuildError(const std::string& summary, const std::string& log)
      : Error(log.empty() ? summary : summary + "\n" + log), log_(std::make_shared<std::string>(log)) {}
  const std::string& log() const { return *log_; }

 private:
  std::shared_ptr<const std::string> log_;  // shared, so that copying the exception cannot throw
};

[[noreturn]] void throw_status(const char* action, std::int32_t status);

inline void check_status(std::int32_t status, const char* action) {
  if (status != 0) [[unlikely]]
    throw_status(action, status);
}

}  // namespace clscope
