#include "engine/launch/image_format.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "engine/job/error.h"
#include "engine/text/ascii.h"

namespace clscope {
namespace {

struct TypeFacts {
  std::string_view name;
  int dimensions;
};
// From CL_MEM_OBJECT_IMAGE2D on.
constexpr std::array<TypeFacts, 6> kTypes{{{"image2d", 2},
                                           {"image3d", 3},
                                           {"image2d_array", 3},
                                           {"image1d", 1},
                                           {"image1d_array", 2},
                                           {"image1d_buffer", 1}}};

struct OrderFacts {
  std::string_view name, channels;
};
constexpr std::uint32_t kFirstOrder = 0x10B0;  // CL_R
constexpr std::array<OrderFacts, 20> kOrders{
    {{"r", "r"},       {"a", "a"},        {"rg", "rg"},      {"ra", "ra"},       {"rgb", "rgb"},
     {"rgba", "rgba"}, {"bgra", "bgra"},  {"argb", "argb"},  {"intensity", "l"}, {"luminance", "l"},
     {"rx", "rx"},     {"rgx", "rgx"},    {"rgbx", "rgbx"},  {"depth", "l"},     {"depth_stencil", "l"},
     {"srgb", "rgb"},  {"srgbx", "rgbx"}, {"srgba", "rgba"}, {"sbgra", "bgra"},  {"abgr", "abgr"}}};

struct ChannelFacts {
  std::string_view name;
  Scalar scalar;
  PixelKind kind;
  double full_scale = 0;
  std::array<int, 4> packed_bits{};  // of red, green, blue and alpha, from the highest bit in use
};
constexpr std::uint32_t kFirstChannelType = 0x10D0;  // CL_SNORM_INT8
constexpr std::array<ChannelFacts, 17> kChannelTypes{
    {{"snorm_int8", Scalar::Char, PixelKind::Float, 127},
     {"snorm_int16", Scalar::Short, PixelKind::Float, 32767},
     {"unorm_int8", Scalar::UChar, PixelKind::Float, 255},
     {"unorm_int16", Scalar::UShort, PixelKind::Float, 65535},
     {"unorm_short_565", Scalar::UShort, PixelKind::Float, 0, {5, 6, 5}},
     {"unorm_short_555", Scalar::UShort, PixelKind::Float, 0, {5, 5, 5}},
     {"unorm_int_101010", Scalar::UInt, PixelKind::Float, 0, {10, 10, 10}},
     {"signed_int8", Scalar::Char, PixelKind::Signed},
     {"signed_int16", Scalar::Short, PixelKind::Signed},
     {"signed_int32", Scalar::Int, PixelKind::Signed},
     {"unsigned_int8", Scalar::UChar, PixelKind::Unsigned},
     {"unsigned_int16", Scalar::UShort, PixelKind::Unsigned},
     {"unsigned_int32", Scalar::UInt, PixelKind::Unsigned},
     {"half_float", Scalar::Half, PixelKind::Float},
     {"float", Scalar::Float, PixelKind::Float},
     {"unorm_int24", Scalar::UInt, PixelKind::Float, 16777215},
     {"unorm_int_101010_2", Scalar::UInt, PixelKind::Float, 0, {10, 10, 10, 2}}}};

bool is_known(const ImageFormat& format) {
  return format.order - kFirstOrder < kOrders.size() &&
         format.channel_type - kFirstChannelType < kChannelTypes.size();
}

const ChannelFacts& channel_facts(const ImageFormat& format) {
  if (!is_known(format)) throw Error("clscope does not know the image format " + format.name());
  return kChannelTypes.at(format.channel_type - kFirstChannelType);
}

const TypeFacts& channel_facts(ImageType type) {
  const auto index = static_cast<std::size_t>(type) - static_cast<std::size_t>(ImageType::Flat);
  if (index >= kTypes.size()) throw Error("clscope does not know this type of image");
  return kTypes.at(index);
}

template <class Table>
std::uint32_t place_of(std::string_view name, const Table& table) {
  return static_cast<std::uint32_t>(std::ranges::find(table, name, &Table::value_type::name) - table.begin());
}

}  // namespace

std::string_view name_of(ImageType type) { return channel_facts(type).name; }
int dimensions_of(ImageType type) { return channel_facts(type).dimensions; }

std::optional<ImageType> image_type_named(std::string_view name) {
  take_suffix(name, "_t");
  take_suffix(name, "_depth");
  const std::uint32_t index = place_of(name, kTypes);
  if (index == kTypes.size()) return std::nullopt;
  return static_cast<ImageType>(static_cast<std::uint32_t>(ImageType::Flat) + index);
}

std::string ImageFormat::name() const {
  if (!is_known(*this)) return fmt::format("{:#x}/{:#x}", order, channel_type);
  return fmt::format("{}/{}", kOrders.at(order - kFirstOrder).name, channel_facts(*this).name);
}

ClType ImageFormat::pixel_type() const {
  const ChannelFacts& channel = channel_facts(*this);
  const auto lanes = static_cast<std::uint32_t>(channel.packed_bits[0] > 0 ? 1 : channels().size());
  if (lanes != 3) return {channel.scalar, lanes};
  // Unlike a vector of three, such a pixel has no padding.
  const auto step = static_cast<std::uint32_t>(scalar_bytes(channel.scalar));
  return struct_type({{".x", "/0", channel.scalar, 0},
                      {".y", "/1", channel.scalar, step},
                      {".z", "/2", channel.scalar, 2 * step}},
                     3 * step);
}

PixelKind ImageFormat::kind() const { return channel_facts(*this).kind; }
double ImageFormat::full_scale() const { return channel_facts(*this).full_scale; }

std::string_view ImageFormat::channels() const {
  channel_facts(*this);
  return kOrders.at(order - kFirstOrder).channels;
}

std::optional<ImageFormat> image_format_named(std::string_view name) {
  const std::string lower = lower_case(name);
  const std::size_t slash = lower.find('/');
  if (slash == std::string::npos) return std::nullopt;
  const ImageFormat format{kFirstOrder + place_of(lower.substr(0, slash), kOrders),
                           kFirstChannelType + place_of(lower.substr(slash + 1), kChannelTypes)};
  return is_known(format) ? std::optional(format) : std::nullopt;
}

std::optional<ImageFormat> image_format_for(const ClType& pixel, PixelKind kind) {
  const std::string_view order = pixel.lanes == 1 ? "r" : pixel.lanes == 2 ? "rg" : "rgba";
  if (pixel.raw || order.size() != pixel.lanes) return std::nullopt;
  for (const ChannelFacts& channel : kChannelTypes) {
    const bool is_plain = channel.packed_bits[0] == 0 && channel.name != "unorm_int24";
    if (is_plain && channel.scalar == pixel.scalar && channel.kind == kind)
      return image_format_named(fmt::format("{}/{}", order, channel.name));
  }
  return std::nullopt;
}

std::optional<std::array<double, 4>> unpacked_colour(const ImageFormat& format, std::uint32_t pixel) {
  const std::array<int, 4>& bits = channel_facts(format).packed_bits;
  if (bits[0] == 0) return std::nullopt;
  std::array<double, 4> colour{0, 0, 0, 1};
  for (std::size_t channel = bits.size(); channel-- > 0; pixel >>= bits.at(channel)) {
    const std::uint32_t most = (1U << bits.at(channel)) - 1;
    if (most > 0) colour.at(channel) = static_cast<double>(pixel & most) / most;
  }
  return colour;
}

}  // namespace clscope
