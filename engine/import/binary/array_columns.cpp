#include "engine/import/binary/array_columns.h"

#include <fmt/format.h>

#include <deque>

#include "engine/import/binary/npy_header.h"
#include "engine/import/input/file_kind.h"
#include "engine/import/problems.h"
#include "engine/system/mapped_file.h"

namespace clscope {
namespace {

ArrayShape raw_shape(std::size_t bytes, const std::string& file, const ImportOptions& options) {
  const std::string name = options.element_type.value_or("");
  const std::optional<ElementType> element = element_type_named(name);
  if (!element) refuse_binary_data(file);
  const std::uint64_t columns = options.raw_columns.value_or(1);
  if (const std::uint64_t row_bytes = columns * element->bytes; bytes % row_bytes != 0) {
    refuse(fmt::format("{} has {} bytes, which is not a whole number of rows of {} {} ({} bytes each).", file,
                       bytes, columns, name, row_bytes));
  }
  return {*element, bytes / (columns * element->bytes), columns, columns == 1};
}

struct MappedArray {
  explicit MappedArray(const InputFile& input) : file(input.reopenable_path()) {}

  MappedFile file;
  ArrayShape shape;
  std::uint64_t first_row = 0;
};

using Arrays = std::deque<MappedArray>;

void read_rows(const Arrays& arrays, std::size_t column, std::uint64_t row, std::span<std::int64_t> ordinals,
               std::span<std::uint8_t> present) {
  auto array = std::partition_point(arrays.begin(), arrays.end(),
                                    [&](const MappedArray& a) { return a.first_row + a.shape.rows <= row; });
  for (std::size_t done = 0; done < ordinals.size(); ++array) {
    const ArrayShape& shape = array->shape;
    const std::uint64_t own_row = row + done - array->first_row;
    const std::size_t count = std::min<std::uint64_t>(ordinals.size() - done, shape.rows - own_row);
    const std::uint64_t element =
        shape.column_major ? column * shape.rows + own_row : own_row * shape.columns + column;
    read_elements(shape.element, array->file.bytes().data() + shape.offset + element * shape.element.bytes,
                  (shape.column_major ? 1 : shape.columns) * shape.element.bytes,
                  ordinals.subspan(done, count), present.subspan(done, count));
    done += count;
  }
}

}  // namespace

LoadedColumns array_columns(std::span<const InputFile> files, FileFormat format,
                            const ImportOptions& options) {
  const auto arrays = std::make_shared<Arrays>();
  LoadedColumns loaded;
  Meaning meaning;
  for (const InputFile& input : files) {
    MappedArray& array = arrays->emplace_back(input);
    array.shape = format == FileFormat::Npy ? parse_npy_header(array.file.bytes(), input.name())
                                            : raw_shape(array.file.bytes().size(), input.name(), options);
    array.first_row = loaded.rows;
    loaded.rows += array.shape.rows;
    loaded.file_ends.push_back(loaded.rows);
    const ArrayShape& first = arrays->front().shape;
    Meaning own = array.shape.element.meaning();
    if (arrays->size() == 1) meaning = own;
    own.is_single = meaning.is_single = own.is_single && meaning.is_single;
    if (array.shape.columns != first.columns || own != meaning) {
      refuse(fmt::format("{} differs from {} in its columns or their type, so they cannot be one table.",
                         input.name(), files[0].name()));
    }
  }

  const ArrayShape& shape = arrays->front().shape;
  if (shape.element.bytes > sizeof(double))
    loaded.warnings.emplace_back().message = "The array's long doubles were rounded to doubles.";
  for (std::size_t column = 0; column < shape.columns; ++column) {
    ColumnSource source{shape.one_dimension ? "value" : numbered_column(column), meaning.type, meaning.scale};
    source.single = meaning.is_single;
    if (meaning.is_unsigned) source.offset = Int128{1} << 63;
    source.read = [arrays, column](std::uint64_t row, auto ordinals, auto present) {
      read_rows(*arrays, column, row, ordinals, present);
    };
    loaded.columns.push_back(std::move(source));
  }
  return loaded;
}

}  // namespace clscope
