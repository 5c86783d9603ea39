// The exceptions that the engine throws. Their messages are written for the user.
#pragma once

#include <stdexcept>
#include <string>

namespace clscope {

// The input or the device failed. The message names the cause and the place.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The job was cancelled through its Progress.
class Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

}  // namespace clscope
