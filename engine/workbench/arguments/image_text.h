// Makes an image's contents from its text: [IMAGE TYPE:][FORMAT:]FILL.
#pragma once

#include "engine/launch/program_outline.h"
#include "engine/workbench/arguments/array_text.h"

namespace clscope {

// Takes the prefixes off the text. What they leave open follows from the parameter and the file.
// Throws LaunchError where the parameter's kernel would read garbage from such an image.
ImageLayout take_image_layout(std::string_view& text, const Parameter& parameter, std::uint64_t work_width,
                              ArraySources& sources);

// `text` is what take_image_layout() left.
DataArray make_image(std::string_view text, const ImageLayout& layout, ArraySources& sources);

// Throws LaunchError unless the parameter takes such an image.
void require_image_fits(const ImageLayout& layout, const Parameter& parameter);

// "image2d:rgba/float:64x48:", to stand before a fill without a shape.
std::string image_prefix(const DataArray& image);

}  // namespace clscope
