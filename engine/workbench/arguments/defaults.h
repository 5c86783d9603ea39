// The values that let a kernel run before anything is typed.
#pragma once

#include "engine/launch/launch.h"

namespace clscope {

// The texts that stand in for the sizes and for every argument, given what the step does say. They come
// from the source's "// clscope: --global 64 --arg n=64" comments, else from types, names and sizes.
LaunchStep default_step(const Launch& launch, const LaunchStep& step, const ProgramOutline& outline);

// `launch` with its kernels and arguments named, and its gaps dealt with as it asks. Throws Error where
// there is no such kernel.
Launch settled(Launch launch, const std::vector<ProgramOutline>& outlines);

}  // namespace clscope
