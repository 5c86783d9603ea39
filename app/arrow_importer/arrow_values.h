// Turns Arrow's types and arrays into clscope's.
#pragma once

#include <optional>
#include <string>

#include "engine/import/binary/arrow_messages.h"
#include "engine/job/error.h"

namespace arrow {
class Array;
class DataType;
}  // namespace arrow

namespace clscope {

bool holds_nested_values(const arrow::DataType& type);

// Nothing for a type that a table cannot hold.
std::optional<arrow_messages::Field> field_for(const std::string& name, const arrow::DataType& type);

// The bytes of values that a file may still give.
class Allowance {
 public:
  explicit Allowance(std::uint64_t bytes) : left_(bytes) {}
  void take(UInt128 bytes) {
    if (bytes > left_) throw Error(std::string(arrow_messages::kTooLarge));
    left_ -= static_cast<std::uint64_t>(bytes);
  }

 private:
  std::uint64_t left_;
};

// As values_of(), but few texts of a dictionary are given once each, with `entries`.
arrow_messages::Values compact_values_of(const arrow::Array& array, const arrow_messages::Field& field,
                                         std::string& loss, Allowance& allowance);

// `loss` is set to the end of a sentence about the column if a value could not be kept as it is.
arrow_messages::Values values_of(const arrow::Array& array, const arrow_messages::Field& field,
                                 std::string& loss, Allowance& allowance);

}  // namespace clscope
