#include "engine/workbench/arguments/image_text.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/launch/launch_error.h"
#include "engine/workbench/arguments/array_file.h"
#include "engine/workbench/files/npy_array.h"
#include "engine/workbench/files/picture.h"

namespace clscope {
namespace {

constexpr std::array kKinds{PixelKind::Float, PixelKind::Signed, PixelKind::Unsigned};

std::string_view functions_of(PixelKind kind) {
  constexpr std::array<std::string_view, 3> kNames{"floats (read_imagef, write_imagef)",
                                                   "signed integers (read_imagei, write_imagei)",
                                                   "unsigned integers (read_imageui, write_imageui)"};
  return kNames.at(static_cast<std::size_t>(kind));
}

template <class Parse>
auto take_prefix_by(std::string_view& text, Parse parse) {
  const std::size_t colon = text.find(':');
  auto value = parse(text.substr(0, colon == std::string_view::npos ? 0 : colon));
  if (value) text.remove_prefix(colon + 1);
  return value;
}

// Release 0.1 wrote and read four channels as H x 4W, which only the launch's size can tell from H x W.
bool has_rows_of_four_channels(const Extent& shape, std::uint64_t work_width) {
  return shape.size() == 2 && shape[1] > 4 && shape[1] % 4 == 0 && work_width > 0 &&
         work_width <= shape[1] / 2;
}

ClType default_pixel(std::string_view fill, ImageType type, PixelKind kind, std::uint64_t work_width,
                     ArraySources& sources) {
  ClType pixel{kind == PixelKind::Float    ? Scalar::Float
               : kind == PixelKind::Signed ? Scalar::Int
                                           : Scalar::UInt,
               4};
  const auto named = file_text_in(fill);
  if (!named) return pixel;
  const std::filesystem::path file = file_and_column(*named, sources.folder).first;
  if (is_picture(file) && kind != PixelKind::Signed) return pixel_type_of_picture(file);
  const auto array = extension_of(file) == ".npy" ? NpyArray::open(file) : std::nullopt;
  if (!array) return pixel;
  const Extent& shape = array->shape();
  if (std::ssize(shape) == dimensions_of(type) + 1 && shape.back() < 3)
    pixel.lanes = std::max<std::uint32_t>(shape.back(), 1);
  const bool has_own_shape = fill.starts_with('@');
  if (std::ssize(shape) != dimensions_of(type) || !has_own_shape) return pixel;
  if (has_rows_of_four_channels(shape, work_width)) {
    sources.warnings.push_back(
        fmt::format("{0} is read as {1}x{2} pixels of four channels; for {3}x{2} of one, write {4}:@{0}",
                    file.filename().string(), shape[1] / 4, shape[0], shape[1], ClType{pixel.scalar}.name()));
  } else {
    pixel.lanes = 1;
  }
  return pixel;
}

ImageFormat format_of(const ClType& pixel, const Parameter& parameter) {
  // Where the source does not show how it is read, integers are integers.
  std::vector<PixelKind> kinds = parameter.pixels;
  if (kinds.size() != 1) kinds = {PixelKind::Signed, PixelKind::Unsigned, PixelKind::Float};
  for (const PixelKind kind : kinds) {
    if (const auto format = image_format_for(pixel, kind)) return *format;
  }
  if (std::ranges::none_of(kKinds, [&](PixelKind kind) { return image_format_for(pixel, kind).has_value(); }))
    throw LaunchError("a pixel has 1, 2 or 4 channels of up to 32 bits, so it cannot be " + pixel.name());
  throw LaunchError(fmt::format("the kernel takes its pixels as {}, which {} cannot be",
                                functions_of(kinds[0]), pixel.name()));
}

}  // namespace

void require_image_fits(const ImageLayout& layout, const Parameter& parameter) {
  if (parameter.kind == ParameterKind::Untold) return;
  if (layout.type != parameter.image_type)
    throw LaunchError(fmt::format("it is given an {}", name_of(layout.type)));
  if (parameter.pixels.empty() || std::ranges::count(parameter.pixels, layout.format.kind()) > 0) return;
  throw LaunchError(fmt::format("the kernel takes its pixels as {}, which those of {} are not",
                                functions_of(parameter.pixels[0]), layout.format.name()));
}

ImageLayout take_image_layout(std::string_view& text, const Parameter& parameter, std::uint64_t work_width,
                              ArraySources& sources) {
  ImageLayout layout{take_prefix_by(text, image_type_named).value_or(parameter.image_type)};
  if (const auto format = take_prefix_by(text, image_format_named)) {
    layout.format = *format;
  } else if (const auto pixel = take_type_prefix(text)) {
    layout.format = format_of(*pixel, parameter);
  } else if (parameter.pixels.size() > 1) {
    throw LaunchError(fmt::format("the kernel takes its pixels as {} and as {}; give a type, as in float4:",
                                  functions_of(parameter.pixels[0]), functions_of(parameter.pixels[1])));
  } else {
    const PixelKind kind = parameter.pixels.empty() ? PixelKind::Float : parameter.pixels[0];
    layout.format =
        image_format_for(default_pixel(text, layout.type, kind, work_width, sources), kind).value();
  }
  require_image_fits(layout, parameter);
  return layout;
}

DataArray make_image(std::string_view text, const ImageLayout& layout, ArraySources& sources) {
  sources.format = layout.format;
  const DataArray pixels = make_array(text, layout.format.pixel_type(), sources);
  sources.format.reset();
  const int dimensions = dimensions_of(layout.type);
  if (dimensions == 1) return image_array(layout, pixels.bytes, pixels.elements());
  if (pixels.width == 0 || (dimensions == 2 && pixels.height > 0)) {
    throw LaunchError(dimensions == 2
                          ? "an image needs a width and a height, as in zeros:64x48 or 64x48:@FILE"
                          : "this image needs three sizes, as in zeros:64x48x8");
  }
  const auto [width, height, depth] = image_size(pixels);
  return image_array(layout, pixels.bytes, width, height, depth);
}

std::string image_prefix(const DataArray& image) {
  const auto sizes = image_size(image);
  const Extent shape(sizes.begin(), sizes.begin() + dimensions_of(image.image->type));
  return fmt::format("{}:{}:{}:", name_of(image.image->type), image.image->format.name(),
                     extent_text(shape, "x"));
}

}  // namespace clscope
