#include "engine/workbench/files/picture.h"

#include <fmt/core.h>
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "engine/system/files/limited_read.h"
#include "engine/workbench/arguments/array_file.h"

namespace clscope {
namespace {

constexpr std::uint64_t kLongestPicture = 512 << 20;
constexpr std::uint64_t kMostPixels = 1 << 28;

struct PictureFile {
  explicit PictureFile(const std::filesystem::path& file)
      : name(file.filename()), bytes(read_limited(file, kLongestPicture, "a picture")) {
    const bool known = bytes.starts_with("\x89PNG") || bytes.starts_with("\xff\xd8");
    if (!known) throw Error(name + " is neither a PNG nor a JPEG file");
    if (stbi_info_from_memory(data(), size(), &width, &height, &channels) == 0) refuse();
    if (pixels() > kMostPixels) throw Error(name + " has more than 268 million pixels");
    deep = stbi_is_16_bit_from_memory(data(), size()) != 0;
  }

  [[noreturn]] void refuse() const {
    throw Error(
        fmt::format("{} is damaged, or of a kind that cannot be read: {}", name, stbi_failure_reason()));
  }
  const stbi_uc* data() const { return reinterpret_cast<const stbi_uc*>(bytes.data()); }
  int size() const { return static_cast<int>(bytes.size()); }
  std::uint64_t pixels() const { return std::uint64_t{1} * width * height; }

  std::string name, bytes;
  int width = 0, height = 0, channels = 0;
  bool deep = false;
};

// "l" for a grey; see ImageFormat::channels.
std::string_view channels_for(const ClType& type, const std::optional<ImageFormat>& format, int of_file) {
  constexpr std::array<std::string_view, 4> kOfFile{"l", "la", "rgb", "rgba"};
  if (format && format->channels().size() == type.lanes)
    return format->name().starts_with("r/") ? "l" : format->channels();
  if (format || type.raw || type.lanes > 4) throw Error("a picture cannot fill elements of this type");
  return type.lanes == 1 ? kOfFile.at(of_file - 1) : std::string_view("rgba").substr(0, type.lanes);
}

}  // namespace

bool is_picture(const std::filesystem::path& file) {
  const std::string extension = extension_of(file);
  return extension == ".png" || extension == ".jpg" || extension == ".jpeg";
}

ClType pixel_type_of_picture(const std::filesystem::path& file) {
  return {PictureFile(file).deep ? Scalar::UShort : Scalar::UChar, 4};
}

DataArray array_from_picture(const std::filesystem::path& file, const ClType& type,
                             const ArraySources& sources) {
  PictureFile picture(file);
  const std::string_view channels = channels_for(type, sources.format, picture.channels);
  DataArray array = allocate_array(type, picture.pixels() * channels.size() / type.lanes, sources);
  array.width = picture.width * channels.size() / type.lanes;
  const std::unique_ptr<stbi_us, decltype(&stbi_image_free)> samples(
      stbi_load_16_from_memory(picture.data(), picture.size(), &picture.width, &picture.height,
                               &picture.channels, 4),
      stbi_image_free);
  if (!samples) picture.refuse();

  const Scalar scalar = array.scalar(0);
  const double normalised = sources.format ? sources.format->full_scale() : 0;
  const double full = is_floating(scalar) ? 1 : normalised > 0 ? normalised : picture.deep ? 65535 : 255;
  for (std::size_t pixel = 0, index = 0; pixel < picture.pixels(); ++pixel) {
    if (pixel % (1 << 18) == 0) sources.progress.throw_if_cancelled();
    const stbi_us* rgba = samples.get() + 4 * pixel;
    for (const char channel : channels) {
      const std::size_t place = std::string_view("rgba").find(channel);
      const double sample =
          place < 4 ? rgba[place] : (299.0 * rgba[0] + 587.0 * rgba[1] + 114.0 * rgba[2]) / 1000;
      const double value = is_floating(scalar) ? sample / 65535 : std::round(sample * full / 65535);
      require_fit(scalar, value);
      array.set_number(index++, value);
    }
  }
  return array;
}

std::array<double, 4> colour_of(const DataArray& array, std::size_t element) {
  const std::size_t lanes = array.type.lanes;
  const Scalar scalar = array.scalar(0);
  double full = is_floating(scalar) ? 1 : scalar == Scalar::UShort ? 65535 : 255;
  std::string_view channels = std::string_view("rgba").substr(0, lanes);
  if (array.image) {
    const ImageFormat& format = array.image->format;
    if (scalar == Scalar::UShort || scalar == Scalar::UInt) {
      const auto first = static_cast<std::uint32_t>(array.number(element * lanes));
      if (const auto colour = unpacked_colour(format, first)) return *colour;
    }
    if (format.full_scale() > 0) full = format.full_scale();
    channels = format.channels();
  }
  std::array<double, 4> colour{0, 0, 0, 1};
  for (std::size_t lane = 0; lane < channels.size(); ++lane) {
    const double value = static_cast<double>(array.number(element * lanes + lane)) / full;
    if (lanes == 1) return {value, value, value, 1};
    if (const std::size_t place = std::string_view("rgba").find(channels[lane]); place < 4)
      colour.at(place) = value;
  }
  return colour;
}

PngFile png_of(const DataArray& array) {
  if (array.width == 0 || array.type.lanes > 4 || (array.type.raw && !array.image))
    throw Error("a picture needs rows of one to four channels; give the buffer a shape, as in zeros:64x48");
  if (array.elements() > kMostPixels) throw Error("a picture has at most 268 million pixels");
  const bool packed = array.image && array.image->format.channels().size() > array.type.lanes;
  const int channels = array.type.lanes == 1 && !packed ? 1 : 4;
  std::vector<unsigned char> samples;
  samples.reserve(array.elements() * channels);
  PngFile png;
  for (std::size_t element = 0; element < array.elements(); ++element) {
    const std::array<double, 4> colour = colour_of(array, element);
    bool clipped = false;
    for (int channel = 0; channel < channels; ++channel) {
      const double level = std::round(255 * colour.at(channel));
      clipped = clipped || !(level >= 0 && level <= 255);
      samples.push_back(static_cast<unsigned char>(level > 0 ? std::min(level, 255.0) : 0));
    }
    png.clipped += clipped ? 1 : 0;
  }
  const auto append = [](void* to, void* bytes, int count) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), count);
  };
  if (stbi_write_png_to_func(append, &png.bytes, static_cast<int>(array.width),
                             static_cast<int>(array.elements() / array.width), channels, samples.data(),
                             0) == 0)
    throw Error("there is not enough memory to make the picture");
  return png;
}

}  // namespace clscope
