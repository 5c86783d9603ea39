#include "engine/import/binary/npy_header.h"

#include <fmt/format.h>

#include <charconv>

#include "engine/import/limits.h"
#include "engine/import/problems.h"
#include "engine/text/encoding.h"
#include "engine/text/pieces.h"

namespace clscope {
namespace {

constexpr std::uint64_t kMostItems = std::uint64_t{1} << 62;

[[noreturn]] void refuse_damaged(const std::string& file, std::string_view cause) {
  refuse(fmt::format("{} is a damaged NumPy file: {}.", file, cause));
}

// It stops growing at kMostItems.
std::uint64_t product_of(const std::vector<std::uint64_t>& sizes) {
  UInt128 product = 1;
  for (const std::uint64_t size : sizes) product = std::min<UInt128>(product * size, kMostItems);
  return static_cast<std::uint64_t>(product);
}

// The header is a Python dictionary: {'descr': [('id', '<i4'), ('xy', '<f4', (2,))], 'fortran_order': False,
// 'shape': (3,), }
class HeaderParser {
 public:
  HeaderParser(std::string_view text, const std::string& file) : rest_(text), file_(file) {}

  ArrayShape parse() {
    std::set<std::string> keys;
    for (expect("{"); !take("}"); take(",")) {
      const std::string key = read_string();
      if (!keys.insert(key).second) refuse_damaged(file_, "its header has a key twice");
      expect(":");
      if (key == "descr") {
        shape_.is_structured = trimmed(rest_).starts_with('[');
        read_type({}, 0);
      } else if (key == "shape") {
        shape_.sizes = read_sizes();
      } else if (!take("False")) {
        expect("True");
        shape_.column_major = key == "fortran_order";
      }
    }
    for (const char* key : {"descr", "fortran_order", "shape"}) {
      if (!keys.contains(key)) refuse_damaged(file_, fmt::format("its header has no {}", key));
    }
    if (shape_.fields.empty()) refuse(file_ + " has items without numbers, times or texts.");
    return std::move(shape_);
  }

 private:
  bool take(std::string_view word) { return take_prefix(rest_ = trimmed(rest_), word); }

  void expect(std::string_view word) {
    if (!take(word))
      refuse_damaged(file_, fmt::format("its header has {} where it needs {}", excerpt(rest_), word));
  }

  std::string read_string() {
    take("u");
    const char quote = take("\"") ? '"' : (expect("'"), '\'');
    std::string text;
    for (; !rest_.empty() && rest_[0] != quote; rest_.remove_prefix(1)) {
      if (rest_[0] == '\\' && rest_.size() > 1) rest_.remove_prefix(1);
      text += rest_[0];
    }
    expect({&quote, 1});
    return text;
  }

  std::vector<std::uint64_t> read_sizes() {
    constexpr std::size_t kMostAxes = 64;
    std::vector<std::uint64_t> sizes;
    for (expect("("); !take(")"); take(",")) {
      const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), sizes.emplace_back());
      if (error != std::errc{} || sizes.size() > kMostAxes)
        refuse_damaged(file_, "its shape is not a tuple of sizes");
      rest_.remove_prefix(end - rest_.begin());
      take("L");
    }
    return sizes;
  }

  void add(std::string name, const ElementType& element) {
    shape_.fields.push_back({std::move(name), element, shape_.item_bytes});
    shape_.item_bytes += element.bytes;
    require_few_columns(shape_.fields.size(), file_);
  }

  void read_type(const std::string& name, std::size_t depth) {
    constexpr std::size_t kDeepest = 32;
    const std::string prefix = name.empty() ? "" : name + '.';
    if (depth < kDeepest && take("[")) {
      for (; !take("]"); take(",")) read_field(prefix, depth + 1);
      return;
    }
    const std::string descriptor = read_string();
    const std::string_view code = trimmed(descriptor, "<>|=");
    const std::uint64_t size = code.empty() ? 0 : whole_number(code.substr(1)).value_or(0);
    if (code.starts_with('V') && size < kMaxRowBytes && shape_.is_structured) {
      shape_.item_bytes += size;  // padding
    } else if (const auto element = element_type_of_descriptor(descriptor)) {
      add(name, *element);
    } else if (const auto half = element_type_of_descriptor(
                   fmt::format("{}f{}", descriptor.starts_with('>') ? ">" : "", size / 2));
               half && code.starts_with('c')) {
      add(prefix + "real", *half);
      add(prefix + "imag", *half);
    } else {
      refuse(
          fmt::format("{} has elements of the NumPy type {}. Numbers, booleans, times and strings can be "
                      "read; Python objects cannot.",
                      file_, excerpt(descriptor)));
    }
  }

  // ('name', TYPE) or ('name', TYPE, (2, 3)); the name may be ('title', 'name').
  void read_field(const std::string& prefix, std::size_t depth) {
    expect("(");
    const bool has_title = take("(");
    std::string name = read_string();
    if (has_title) {
      expect(",");
      name = read_string();
      expect(")");
    }
    expect(",");
    const std::size_t first = shape_.fields.size();
    const std::size_t start = shape_.item_bytes;
    read_type(prefix + name, depth);
    if (take(",") && trimmed(rest_).starts_with('('))
      repeat(first, start, (prefix + name).size(), product_of(read_sizes()));
    take(",");
    expect(")");
  }

  // The fields from `first` on, which begin at byte `start`, stand `count` times; each time gets a number.
  void repeat(std::size_t first, std::size_t start, std::size_t name_size, std::uint64_t count) {
    const std::vector<ArrayField> fields(shape_.fields.begin() + static_cast<std::ptrdiff_t>(first),
                                         shape_.fields.end());
    const std::size_t bytes = shape_.item_bytes - start;
    require_few_columns(
        std::min<std::uint64_t>(count, kMaxColumns + 1) * std::max<std::size_t>(fields.size(), 1) + first,
        file_);
    if (UInt128{bytes} * count > kMaxRowBytes) refuse_damaged(file_, "its items are too long");
    shape_.fields.resize(first);
    for (std::uint64_t i = 0; i < count; ++i) {
      for (ArrayField field : fields) {
        field.name.insert(std::min(name_size, field.name.size()), fmt::format("_{}", i + 1));
        field.offset += i * bytes;
        shape_.fields.push_back(std::move(field));
      }
    }
    shape_.item_bytes = start + count * bytes;
  }

  std::string_view rest_;
  const std::string& file_;
  ArrayShape shape_;
};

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
  std::string header;
  Converter(version < 3 ? "iso-8859-1" : kUtf8, kUtf8).append(header, bytes.substr(start, length), true);

  ArrayShape shape = HeaderParser(header, file).parse();
  shape.offset = start + length;
  const UInt128 needed = UInt128{product_of(shape.sizes)} * shape.item_bytes;
  const std::size_t found = bytes.size() - shape.offset;
  if (needed > found)
    refuse_damaged(file, fmt::format("it is cut short, with {} of {} bytes of data", found, needed));
  if (needed < found) {
    refuse(fmt::format("{} has {} bytes after its array. Save each array in a file of its own.", file,
                       found - needed));
  }
  return shape;
}

std::uint64_t stored_place(const ArrayShape& shape, std::uint64_t index) {
  if (!shape.column_major) return index;
  std::uint64_t place = 0;
  for (std::size_t axis = shape.sizes.size(); axis-- > 0; index /= shape.sizes[axis])
    place = place * shape.sizes[axis] + index % shape.sizes[axis];
  return place;
}

}  // namespace clscope
