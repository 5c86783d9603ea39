// From typed values back to the texts of a launch, which can be edited and saved.
#pragma once

#include "engine/launch/launch.h"

namespace clscope {

// A launch that holds all of the recording, and makes it again. Its arguments are by position until a build
// tells their names.
Launch launch_of(const Recording& recording);

enum class Embed : std::uint8_t {
  WhatWouldBeLost,  // columns of loaded tables, and expected values from files
  Everything,       // also sources, headers and every file, so that it works on another machine
};

// The launch with such data inside it. It must be settled(), and `recording` made from it.
Launch embedded(Launch launch, const Recording& recording, Embed what);

}  // namespace clscope
