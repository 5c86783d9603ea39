// The fields of a struct become columns of their own, such as "args.bytes". All three keep the same order.
#pragma once

#include <arrow/type_fwd.h>

#include <vector>

namespace parquet::arrow {
struct SchemaField;
}

namespace clscope {

arrow::FieldVector flat_fields(const arrow::FieldVector& fields);

// A field is NULL where its struct is.
arrow::ArrayVector flat_arrays(const arrow::ArrayVector& arrays);

// Each one's place among a Parquet file's columns.
std::vector<int> flat_places(const std::vector<parquet::arrow::SchemaField>& fields);

}  // namespace clscope
