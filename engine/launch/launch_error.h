// The error for a field of a launch that is missing or does not parse.
#pragma once

#include "engine/job/error.h"

namespace clscope {

class LaunchError : public Error {
 public:
  using Error::Error;
};

}  // namespace clscope
