// What clscope says to clscope-arrow to have a file written, which comes back on standard output.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/table/value.h"

namespace clscope::arrow_output {

// The number changes with the messages, so that a stale program is refused.
constexpr std::string_view kTask = "write-arrow-1";

enum class Container : std::uint8_t { Parquet, File, Stream };

struct Field {
  std::string name;
  Type type = Type::Integer;
  int scale = 0;
  bool is_wide = false;  // a number that needs more than an int64, or than 18 digits if it has a scale
  bool is_unsigned = false;
};
void serialize(auto& archive, Field& field) {
  archive(field.name, field.type, field.scale, field.is_wide, field.is_unsigned);
}

struct Start {
  static constexpr std::string_view kKind = "start";
  Container container = Container::Parquet;
  std::vector<Field> fields;
};
void serialize(auto& archive, Start& start) { archive(start.container, start.fields); }

// A column's buffers as Arrow lays them out.
struct Buffers {
  std::string present;
  std::string values;  // for text, the 64-bit offsets
  std::string text;
};
void serialize(auto& archive, Buffers& buffers) { archive(buffers.present, buffers.values, buffers.text); }

// One without rows ends the file.
struct Batch {
  static constexpr std::string_view kKind = "batch";
  std::int64_t rows = 0;
  std::vector<Buffers> columns;
};
void serialize(auto& archive, Batch& batch) { archive(batch.rows, batch.columns); }

// The reply to a batch.
struct Taken {
  static constexpr std::string_view kKind = "taken";
};
void serialize(auto& /*archive*/, Taken& /*taken*/) {}

}  // namespace clscope::arrow_output
