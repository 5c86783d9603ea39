#include "engine/import/binary/npy_header.h"

#include <fmt/format.h>

#include <charconv>

#include "engine/import/problems.h"
#include "engine/text/ascii.h"

namespace clscope {
namespace {

[[noreturn]] void refuse_damaged(const std::string& file, std::string_view cause) {
  refuse(fmt::format("{} is a damaged NumPy file: {}.", file, cause));
}

// The header is a Python dictionary: {'descr': '<f4', 'fortran_order': False, 'shape': (3, 2), }
std::string_view text_after_key(std::string_view header, std::string_view key, const std::string& file) {
  const std::size_t at =
      std::min(header.find(fmt::format("'{}'", key)), header.find(fmt::format("\"{}\"", key)));
  std::string_view rest =
      at == std::string_view::npos ? "" : without_blanks(header.substr(at + key.size() + 2));
  if (!take_prefix(rest, ":") || without_blanks(rest).empty())
    refuse_damaged(file, fmt::format("its header has no {}", key));
  return without_blanks(rest);
}

ElementType element_in(std::string_view text, const std::string& file) {
  if (text[0] == '[')
    refuse(file +
           " is a structured NumPy array. Save its fields as a plain two-dimensional array, or as CSV.");
  const std::string_view descriptor = text.substr(1, text.find(text[0], 1) - 1);
  if (const std::optional<ElementType> element = element_type_of_descriptor(descriptor)) return *element;
  refuse(fmt::format(
      "{} has elements of the NumPy type {}. Integers, floats, booleans and datetime64 can be read; "
      "complex numbers, strings and objects cannot.",
      file, excerpt(descriptor)));
}

std::vector<std::uint64_t> dimensions_in(std::string_view text, const std::string& file) {
  std::vector<std::uint64_t> sizes;
  if (!take_prefix(text, "(")) refuse_damaged(file, "its shape is not a tuple");
  for (text = without_blanks(text); !text.starts_with(')'); text = without_blanks(text)) {
    const auto [end, error] = std::from_chars(text.begin(), text.end(), sizes.emplace_back());
    if (error != std::errc{}) refuse_damaged(file, "its shape is not a tuple of sizes");
    text = without_blanks(text.substr(end - text.begin()));
    take_prefix(text, "L");
    take_prefix(text, ",");
  }
  return sizes;
}

}  // namespace

ArrayShape parse_npy_header(std::string_view bytes, const std::string& file) {
  constexpr std::size_t kLengthAt = 8;
  if (!bytes.starts_with("\x93NUMPY")) refuse(file + " is not a NumPy .npy file.");
  if (bytes.size() < kLengthAt + 4) refuse_damaged(file, "it ends in its header");
  const int version = static_cast<unsigned char>(bytes[6]);
  if (version < 1 || version > 3)
    refuse(fmt::format("{} is a NumPy file of version {}; versions 1 to 3 can be read.", file, version));
  const std::size_t start = kLengthAt + (version == 1 ? 2 : 4);
  std::size_t length = 0;
  for (std::size_t at = start; at > kLengthAt; --at)
    length = length << 8 | static_cast<unsigned char>(bytes[at - 1]);
  if (length > bytes.size() - start) refuse_damaged(file, "it ends in its header");
  const std::string_view header = bytes.substr(start, length);

  ArrayShape shape{element_in(text_after_key(header, "descr", file), file)};
  shape.offset = start + length;
  shape.column_major = text_after_key(header, "fortran_order", file).starts_with("True");
  const std::vector<std::uint64_t> sizes = dimensions_in(text_after_key(header, "shape", file), file);
  if (sizes.size() > 2)
    refuse(fmt::format("{} has {} dimensions. Reshape it to one or two.", file, sizes.size()));
  shape.rows = sizes.empty() ? 1 : sizes[0];
  shape.one_dimension = sizes.size() < 2;
  shape.columns = shape.one_dimension ? 1 : sizes[1];
  require_few_columns(shape.columns, file);

  const UInt128 needed = UInt128{shape.rows} * shape.columns * shape.element.bytes;
  const std::size_t found = bytes.size() - shape.offset;
  if (needed > found)
    refuse_damaged(file, fmt::format("it is cut short, with {} of {} bytes of data", found, needed));
  if (needed < found) {
    refuse(fmt::format("{} has {} bytes after its array. Save each array in a file of its own.", file,
                       found - needed));
  }
  return shape;
}

}  // namespace clscope
