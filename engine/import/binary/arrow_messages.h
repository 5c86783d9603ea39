// What clscope and its Arrow importer, a program of its own, say to each other.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "engine/import/store/piece.h"

namespace clscope::arrow_messages {

// The importer's task. The number changes with the messages, so that a stale importer is refused.
constexpr std::string_view kTask = "read-arrow-6";

// To the importer; all others come from it.
struct Request {
  static constexpr std::string_view kKind = "request";
  std::string path;
  bool is_parquet = false;
  std::uint64_t most_bytes = 0;  // of all values together, and of the importer's memory
  std::optional<std::vector<std::string>> only_columns;
  bool in_order = false;  // or else a Parquet file's row groups are read side by side
};
void serialize(auto& archive, Request& request) {
  archive(request.path, request.is_parquet, request.most_bytes, request.only_columns, request.in_order);
}

struct Field {
  std::string name;
  Meaning meaning;
  bool is_number_as_text = false;  // a decimal that may have more than 18 digits
  bool is_duration = false;        // then the scale is that of seconds
};
void serialize(auto& archive, Field& field) {
  archive(field.name, field.meaning.type, field.meaning.scale, field.meaning.is_unsigned,
          field.meaning.is_single, field.is_number_as_text, field.is_duration);
}

struct Schema {
  static constexpr std::string_view kKind = "schema";
  std::vector<Field> fields;
  std::vector<std::string> unread;
};
void serialize(auto& archive, Schema& schema) { archive(schema.fields, schema.unread); }

struct Values {
  std::vector<std::int64_t> ordinals;  // for text, where each row's ends in `text`
  std::vector<std::uint8_t> present;
  std::string text;
  std::vector<std::uint32_t> entries;  // if any: the above is a dictionary, and this each row's place in it
};
void serialize(auto& archive, Values& values) {
  archive(values.ordinals, values.present, values.text, values.entries);
}

struct Batch {
  static constexpr std::string_view kKind = "batch";
  std::int64_t rows = 0;
  std::vector<std::variant<Piece, Values>> columns;  // Values for text
  double fraction = 0;                               // of the file, with this batch
  std::int64_t part = 0;  // of the file; the batches of each part come in their order
};
void serialize(auto& archive, Batch& batch) {
  archive(batch.rows, batch.columns, batch.fraction, batch.part);
}

struct Warning {
  static constexpr std::string_view kKind = "warning";
  std::string text;
};
void serialize(auto& archive, Warning& warning) { archive(warning.text); }

// The importer's failure when the values pass Request::most_bytes.
constexpr std::string_view kTooLarge = "the values are too large";

// A column that was skipped.
struct Nested {
  static constexpr std::string_view kKind = "nested";
  std::string column;
};
void serialize(auto& archive, Nested& nested) { archive(nested.column); }

}  // namespace clscope::arrow_messages
