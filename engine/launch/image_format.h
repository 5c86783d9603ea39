// The types and channel formats of OpenCL's images, by number and by name.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "engine/launch/cl_type.h"

namespace clscope {

// With the values of cl_mem_object_type.
enum class ImageType : std::uint16_t { Flat = 0x10F1, Volume, FlatArray, Line, LineArray, LineBuffer };

std::string_view name_of(ImageType type);  // "image2d"
// Of "image2d", "image2d_t" or "image2d_depth_t".
std::optional<ImageType> image_type_named(std::string_view name);
int dimensions_of(ImageType type);  // an array's layers count as one

// What read_imagef, read_imagei and read_imageui each need of an image. Any other pairing gives garbage.
enum class PixelKind : std::uint8_t { Float, Signed, Unsigned };

// As cl_image_format.
struct ImageFormat {
  std::uint32_t order = 0;
  std::uint32_t channel_type = 0;

  std::string name() const;  // "rgba/unorm_int8"; numbers for what is unknown

  // These throw Error for an unknown format.
  ClType pixel_type() const;  // as it is stored: uchar4, or one ushort for unorm_short_565
  PixelKind kind() const;
  std::string_view channels() const;  // in their stored order: "bgra"; "l" for a grey, "x" for a gap
  double full_scale() const;          // what a normalised channel stores for 1.0; otherwise 0

  bool operator==(const ImageFormat&) const = default;
};

std::optional<ImageFormat> image_format_named(std::string_view name);

// The format that stores `pixel` and is read as `kind`: rgba/unorm_int8 for uchar4 as floats.
std::optional<ImageFormat> image_format_for(const ClType& pixel, PixelKind kind);

// Red, green, blue and alpha from 0 to 1 of a format that packs them into one number; otherwise nothing.
std::optional<std::array<double, 4>> unpacked_colour(const ImageFormat& format, std::uint32_t pixel);

struct ImageLayout {
  ImageType type = ImageType::Flat;
  ImageFormat format;

  bool operator==(const ImageLayout&) const = default;
};

}  // namespace clscope
