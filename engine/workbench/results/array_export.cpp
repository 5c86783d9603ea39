#include "engine/workbench/results/array_export.h"

#include <fmt/core.h>

#include "engine/system/file_replacement.h"

namespace clscope {
namespace {

constexpr std::size_t kBytesPerWrite = 1 << 20;

std::string npy_header(const DataArray& data) {
  const std::size_t row = std::max<std::size_t>(data.width, 1) * data.type.lanes;
  const Extent shape = row == 1 ? Extent{data.numbers()} : Extent{data.numbers() / row, row};
  const Scalar scalar = data.type.scalar;
  std::string text = fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({},), }}",
                                 is_floating(scalar) ? 'f'
                                 : is_signed(scalar) ? 'i'
                                                     : 'u',
                                 scalar_bytes(scalar), extent_text(shape, ", "));
  constexpr std::size_t kTextBytes = 118;  // the data then starts at byte 128
  text.resize(kTextBytes - 1, ' ');
  return std::string("\x93NUMPY\x01\x00", 8) + static_cast<char>(kTextBytes) + '\0' + text + '\n';
}

}  // namespace

void export_array(const NamedArray& array, const std::filesystem::path& file, const Progress& progress) {
  const DataArray& data = array.data;
  if (file.extension() == ".bin" || file.extension() == ".raw") {
    replace_file(file, data.bytes);
    return;
  }
  const bool npy = file.extension() == ".npy";
  const std::size_t lanes = data.type.lanes;
  std::string text = npy ? npy_header(data) : "";
  for (std::size_t lane = 0; lane < lanes && !npy; ++lane) {
    text += array.name + data.lane_name(lane) + (lane + 1 < lanes ? ',' : '\n');
  }
  FileReplacement replacement(file);
  const std::size_t elements = data.elements();
  for (std::size_t element = 0; element < elements; ++element) {
    if (npy) text.append(data.bytes, element * data.type.bytes(), lanes * scalar_bytes(data.type.scalar));
    for (std::size_t lane = 0; lane < lanes && !npy; ++lane) {
      text += data.text(element * lanes + lane) + (lane + 1 < lanes ? ',' : '\n');
    }
    if (text.size() < kBytesPerWrite) continue;
    progress.report("Writing", static_cast<double>(element) / static_cast<double>(elements));
    replacement.write(text);
    text.clear();
  }
  replacement.write(text);
  replacement.commit();
}

}  // namespace clscope
