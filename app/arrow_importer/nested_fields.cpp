#include "app/arrow_importer/nested_fields.h"

#include <arrow/array/array_nested.h>
#include <parquet/arrow/schema.h>

#include "app/arrow_importer/arrow_status.h"

namespace clscope {
namespace {

bool is_struct(const arrow::DataType& type) { return type.id() == arrow::Type::STRUCT; }

template <class Item>
void append(std::vector<Item>& items, const std::vector<Item>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

}  // namespace

arrow::FieldVector flat_fields(const arrow::FieldVector& fields) {
  arrow::FieldVector flat;
  for (const auto& field : fields)
    append(flat, is_struct(*field->type()) ? flat_fields(field->Flatten()) : arrow::FieldVector{field});
  return flat;
}

arrow::ArrayVector flat_arrays(const arrow::ArrayVector& arrays) {
  arrow::ArrayVector flat;
  for (const auto& array : arrays) {
    append(flat, is_struct(*array->type())
                     ? flat_arrays(checked(static_cast<const arrow::StructArray&>(*array).Flatten()))
                     : arrow::ArrayVector{array});
  }
  return flat;
}

std::vector<int> flat_places(const std::vector<parquet::arrow::SchemaField>& fields) {
  std::vector<int> places;
  for (const parquet::arrow::SchemaField& field : fields)
    append(places,
           is_struct(*field.field->type()) ? flat_places(field.children) : std::vector{field.column_index});
  return places;
}

}  // namespace clscope
