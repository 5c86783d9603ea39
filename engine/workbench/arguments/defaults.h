// The values that let a kernel run before anything is typed.
#pragma once

#include "engine/launch/launch.h"
#include "engine/launch/program_outline.h"

namespace clscope {

// The texts that stand in for the sizes and for every argument, given what `launch` does say. They come
// from the source's "// clscope: --global 64 --arg n=64" comments, else from types, names and sizes.
Launch default_launch(const Launch& launch, const KernelOutline& kernel);

// `launch` with its kernel named, and its gaps dealt with as it asks. Throws Error where there is no such
// kernel.
Launch settled(Launch launch, const ProgramOutline& outline);

// float4, or int4 or uint4 where the source reads or writes that image as integers.
ClType default_pixel(std::string_view source, const std::string& image);

}  // namespace clscope
