#include "engine/import/binary/array_columns.h"

#include <fmt/format.h>

#include <deque>
#include <numeric>

#include "engine/import/binary/npy_header.h"
#include "engine/import/input/file_kind.h"
#include "engine/import/problems.h"
#include "engine/import/store/stored_column.h"
#include "engine/system/files/mapped_file.h"

namespace clscope {
namespace {

using Kind = ElementType::Kind;

ArrayShape raw_shape(std::size_t bytes, const std::string& file, const ImportOptions& options) {
  const std::string name = options.element_type.value_or("");
  const std::optional<ElementType> element = element_type_named(name);
  if (!element) refuse_binary_data(file);
  const std::uint64_t columns = options.raw_columns.value_or(1);
  if (const std::uint64_t row_bytes = columns * element->bytes; bytes % row_bytes != 0) {
    refuse(fmt::format("{} has {} bytes, which is not a whole number of rows of {} {} ({} bytes each).", file,
                       bytes, columns, name, row_bytes));
  }
  ArrayShape shape{{{"", *element}}, element->bytes, {bytes / (columns * element->bytes)}};
  if (columns > 1) shape.sizes.push_back(columns);
  return shape;
}

// The last axis is the columns, and the others are the rows. A structured array has its fields for columns.
struct MappedArray {
  MappedArray(const InputFile& input, FileFormat format, const ImportOptions& options)
      : file(input.reopenable_path()),
        shape(format == FileFormat::Npy ? parse_npy_header(file.bytes(), input.name())
                                        : raw_shape(file.bytes().size(), input.name(), options)),
        has_columns(shape.sizes.size() > 1 && !shape.is_structured),
        lanes(has_columns ? shape.sizes.back() : 1),
        rows(lanes == 0 ? 0
                        : std::reduce(shape.sizes.begin(), shape.sizes.end() - (has_columns ? 1 : 0),
                                      std::uint64_t{1}, std::multiplies{})) {
    require_few_columns(lanes, input.name());
    require_few_columns(lanes * shape.fields.size(), input.name());
  }

  const ArrayField& field(std::size_t column) const { return shape.fields[column % shape.fields.size()]; }

  const char* cell(std::uint64_t row, std::size_t column) const {
    const std::uint64_t item = stored_place(shape, row * lanes + column / shape.fields.size());
    return file.bytes().data() + shape.offset + item * shape.item_bytes + field(column).offset;
  }

  void read(std::uint64_t row, std::size_t column, std::span<std::int64_t> ordinals,
            std::span<std::uint8_t> present) const {
    // In Fortran's order, the rows of several axes do not lie evenly apart.
    const bool is_even = !shape.column_major || shape.sizes.size() <= (has_columns ? 2U : 1U);
    const std::size_t step = is_even ? ordinals.size() : 1;
    for (std::size_t done = 0; done < ordinals.size(); done += step) {
      read_elements(field(column).element, cell(row + done, column),
                    (shape.column_major ? 1 : lanes) * shape.item_bytes, ordinals.subspan(done, step),
                    present.subspan(done, step));
    }
  }

  MappedFile file;
  ArrayShape shape;
  bool has_columns;
  std::uint64_t lanes;
  std::uint64_t rows;
  std::uint64_t first_row = 0;
};

using Arrays = std::deque<MappedArray>;

void read_rows(const Arrays& arrays, std::size_t column, std::uint64_t row, std::span<std::int64_t> ordinals,
               std::span<std::uint8_t> present) {
  auto array = std::partition_point(arrays.begin(), arrays.end(),
                                    [&](const MappedArray& a) { return a.first_row + a.rows <= row; });
  for (std::size_t done = 0; done < ordinals.size(); ++array) {
    const std::uint64_t own_row = row + done - array->first_row;
    const std::size_t count = std::min<std::uint64_t>(ordinals.size() - done, array->rows - own_row);
    array->read(own_row, column, ordinals.subspan(done, count), present.subspan(done, count));
    done += count;
  }
}

ColumnSource text_column(const Arrays& arrays, std::size_t column, std::string name,
                         const Progress& progress) {
  constexpr std::uint64_t kPieceRows = 16'384;
  auto pool = std::make_shared<TextPool>();
  std::vector<Piece> pieces;
  for (const MappedArray& array : arrays) {
    for (std::uint64_t first = 0; first < array.rows; first += kPieceRows) {
      progress.report("Reading");
      std::vector<std::string> texts(std::min(kPieceRows, array.rows - first));
      for (std::size_t i = 0; i < texts.size(); ++i)
        texts[i] = read_text_element(array.field(column).element, array.cell(first + i, column));
      std::vector<std::int64_t> ids(texts.size());
      pool->intern(std::vector<std::string_view>(texts.begin(), texts.end()), ids);
      pieces.emplace_back(Meaning{}, ids, std::vector<std::uint8_t>(ids.size(), 1));
    }
  }
  return stored_column(std::move(name), Meaning{}, std::move(pieces), std::move(pool), progress);
}

std::string name_of(const MappedArray& array, std::size_t column, std::string_view stem) {
  const std::size_t lane = column / array.shape.fields.size();
  const std::string& field = array.field(column).name;
  std::string name(stem);
  if (array.has_columns) name = stem.empty() ? numbered_column(lane) : fmt::format("{}_{}", stem, lane + 1);
  if (name.empty()) return field.empty() ? "value" : field;
  return field.empty() ? name : name + '.' + field;
}

void require_alike(const MappedArray& array, const MappedArray& first, const std::string& name,
                   const std::string& first_name) {
  const auto is_alike = [](const ArrayField& one, const ArrayField& other) {
    Meaning meaning = one.element.meaning();
    meaning.is_single = other.element.meaning().is_single;
    return one.name == other.name && meaning == other.element.meaning() &&
           one.element.unit() == other.element.unit();
  };
  if (array.lanes != first.lanes || !std::ranges::equal(array.shape.fields, first.shape.fields, is_alike)) {
    refuse(fmt::format("{} differs from {} in its columns or their type, so they cannot be one table.", name,
                       first_name));
  }
}

}  // namespace

LoadedColumns array_columns(std::span<const InputFile> files, FileFormat format, const ImportOptions& options,
                            const Progress& progress, std::string_view stem) {
  const auto arrays = std::make_shared<Arrays>();
  LoadedColumns loaded;
  for (const InputFile& input : files) {
    MappedArray& array = arrays->emplace_back(input, format, options);
    array.first_row = loaded.rows;
    loaded.file_ends.push_back(loaded.rows += array.rows);
    require_alike(array, arrays->front(), input.name(), files[0].name());
  }

  const MappedArray& first = arrays->front();
  const auto has = [&](const auto& test) {
    return std::ranges::any_of(first.shape.fields, test, &ArrayField::element);
  };
  if (has([](const ElementType& type) { return type.kind == Kind::Float && type.bytes > sizeof(double); }))
    loaded.warnings.emplace_back().message = "The array's long doubles were rounded to doubles.";
  if (has([](const ElementType& type) { return type.is_finer_than_nanoseconds(); }))
    loaded.warnings.emplace_back().message = "The array's times were cut to nanoseconds.";
  for (std::size_t column = 0; column < first.lanes * first.shape.fields.size(); ++column) {
    const ElementType& element = first.field(column).element;
    const Meaning meaning = element.meaning();
    ColumnSource source{name_of(first, column, stem), meaning.type, meaning.scale};
    source.single = std::ranges::all_of(
        *arrays, [&](const MappedArray& array) { return array.field(column).element.meaning().is_single; });
    source.unit = element.unit();
    if (meaning.is_unsigned) source.offset = Int128{1} << 63;
    source.read = [arrays, column](std::uint64_t row, auto ordinals, auto present) {
      read_rows(*arrays, column, row, ordinals, present);
    };
    loaded.columns.push_back(meaning.type == Type::Text ? text_column(*arrays, column, source.name, progress)
                                                        : std::move(source));
  }
  return loaded;
}

}  // namespace clscope
