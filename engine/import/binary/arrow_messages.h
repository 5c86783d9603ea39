// What clscope and its Arrow importer, a program of its own, say to each other.
#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "engine/import/store/piece.h"

namespace clscope::arrow_messages {

// The importer's one task. The number changes with the messages, so that a stale importer is refused.
constexpr std::string_view kTask = "read-arrow-1";

constexpr std::string_view kRequest = "request";  // to the importer; all others come from it
constexpr std::string_view kSchema = "schema";
constexpr std::string_view kBatch = "batch";
constexpr std::string_view kWarning = "warning";  // its body is the text
constexpr std::string_view kNested = "nested";    // its body is the name of a column that was skipped

struct Request {
  std::string path;
  bool is_parquet = false;
};
inline auto fields(Request& request) { return std::tie(request.path, request.is_parquet); }

struct Field {
  std::string name;
  Meaning meaning;
  bool is_number_as_text = false;  // a decimal that may have more than 18 digits
};
inline auto fields(Field& field) { return std::tie(field.name, field.meaning, field.is_number_as_text); }

struct Values {
  std::vector<std::int64_t> ordinals;  // for text, where each row's ends in `text`
  std::vector<std::uint8_t> present;
  std::string text;
};
inline auto fields(Values& values) { return std::tie(values.ordinals, values.present, values.text); }

struct Batch {
  std::vector<Values> columns;
  double fraction = 0;  // of the file, with this batch
};
inline auto fields(Batch& batch) { return std::tie(batch.columns, batch.fraction); }

}  // namespace clscope::arrow_messages
