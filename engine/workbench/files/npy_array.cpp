#include "engine/workbench/files/npy_array.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/system/files/limited_read.h"
#include "engine/system/memory/pages.h"

namespace clscope {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";

std::optional<Scalar> scalar_of(const ElementType& element) {
  using Kind = ElementType::Kind;
  for (int index = 0; index < kScalarCount; ++index) {
    const auto scalar = static_cast<Scalar>(index);
    const Kind kind = is_floating(scalar) ? Kind::Float : is_signed(scalar) ? Kind::Signed : Kind::Unsigned;
    if (scalar_bytes(scalar) == element.bytes &&
        kind == (element.kind == Kind::Boolean ? Kind::Unsigned : element.kind))
      return scalar;
  }
  return std::nullopt;
}

}  // namespace

std::optional<NpyArray> NpyArray::open(const std::filesystem::path& file) {
  NpyArray array;
  array.name_ = file.filename();
  array.bytes_ = read_limited(file, physical_memory_bytes() / 4, "an array on this machine");
  try {
    array.layout_ = parse_npy_header(array.bytes_, array.name_);
  } catch (const Error&) {
    return std::nullopt;
  }
  array.element_ = array.layout_.fields.front().element;
  const std::optional<Scalar> scalar = scalar_of(array.element_);
  if (!scalar || array.layout_.is_structured || array.layout_.fields.size() > 1) return std::nullopt;
  array.scalar_ = *scalar;
  return array;
}

ClNumber NpyArray::number(std::uint64_t index) const {
  std::array<char, 8> bytes{};
  bytes_.copy(bytes.data(), element_.bytes, layout_.offset + stored_place(layout_, index) * element_.bytes);
  if (element_.big_endian) std::reverse(bytes.begin(), bytes.begin() + element_.bytes);
  return load_number(scalar_, bytes.data());
}

DataArray NpyArray::as_array(const ClType& type, const ArraySources& sources) const {
  Extent shape = layout_.sizes;
  const std::size_t lanes = type.lanes;
  const bool lacks_alpha = sources.format && shape.size() > 2 && shape.back() == 3 && lanes == 4;
  const std::size_t given = lacks_alpha ? 3 : lanes;
  const std::uint64_t elements = lacks_alpha ? volume(shape) / 3 : whole_elements(type, volume(shape));
  DataArray array = allocate_array(type, elements, sources);
  if (shape.size() > 1 && shape.back() == given && (given > 1 || shape.size() > 2)) {
    shape.pop_back();
  } else if (shape.size() > 1 && shape.back() % lanes == 0) {
    shape.back() /= lanes;
  } else {
    shape.clear();
  }
  if (shape.size() > 1) array.width = shape.back();
  if (shape.size() > 2) array.height = shape[shape.size() - 2];

  if (scalar_ == type.scalar && !layout_.column_major && !element_.big_endian &&
      array.bytes.size() == bytes_.size() - layout_.offset && type.fields.empty()) {
    bytes_.copy(array.bytes.writable(), array.bytes.size(), layout_.offset);
    return array;
  }
  const ClNumber opaque = lacks_alpha ? std::max(sources.format->full_scale(), 1.0) : 0;
  for (std::size_t index = 0, from = 0; index < elements * lanes; ++index) {
    if (index % (1 << 20) == 0) sources.progress.throw_if_cancelled();
    const ClNumber value = index % lanes < given ? number(from++) : opaque;
    try {
      require_fit(array.scalar(index), value);
    } catch (const Error& error) {
      throw Error(fmt::format("number {} of {}: {}", from, name_, error.what()));
    }
    array.set_number(index, value);
  }
  return array;
}

std::string npy_header(const DataArray& data) {
  const std::size_t lanes = data.type.lanes;
  const std::size_t width = std::max<std::size_t>(data.width, 1);
  Extent shape{data.elements() / width};
  if (data.height > 0) shape = {shape[0] / data.height, data.height};
  if (data.image || data.height > 0) {
    if (data.image && dimensions_of(data.image->type) == 1) shape.clear();
    shape.push_back(width);
    if (lanes > 1) shape.push_back(lanes);
  } else if (width * lanes > 1) {
    shape.push_back(width * lanes);
  }
  const Scalar scalar = data.scalar(0);
  std::string text = fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({},), }}",
                                 is_floating(scalar) ? 'f'
                                 : is_signed(scalar) ? 'i'
                                                     : 'u',
                                 scalar_bytes(scalar), extent_text(shape, ", "));
  constexpr std::size_t kTextBytes = 118;  // the data then starts at byte 128
  text.resize(kTextBytes - 1, ' ');
  return std::string(kMagic) + '\1' + '\0' + static_cast<char>(kTextBytes) + '\0' + text + '\n';
}

}  // namespace clscope
