// Finds the rows of a JSON file: its objects one after another, an array, or something under a key.
#pragma once

#include <set>

#include "engine/import/text/text_reader.h"

namespace clscope {

struct JsonShape {
  enum class Kind : std::uint8_t {
    Sequence,   // {"a": 1} {"a": 2}
    Array,      // [{"a": 1}, {"a": 2}], [[1, 2], [3, 4]] or [1, 2]
    KeyedRows,  // {"gpu0": {"a": 1}, "gpu1": {"a": 2}}
    Columns     // {"a": [1, 2]}, or {"a": {"0": 1, "1": 2}} as pandas writes it
  };
  // Bytes of the text. `end` is past the text where that is not known, or where it ends too early.
  struct Span {
    std::uint64_t begin = 0;
    std::uint64_t end = std::uint64_t{1} << 62;
  };

  Kind kind = Kind::Sequence;
  Span span;
  std::string path;                // of the keys that lead there: "results" or "run.events"
  std::optional<Span> names_span;  // of an array "columns" beside an array of arrays
  std::vector<std::string> names;  // which that holds
  std::set<std::string> maps;      // fields whose keys are data, and make no columns
  std::vector<ImportWarning> warnings;
};

// The name for --table that reads the objects at the top as rows, whatever they hold.
constexpr std::string_view kTopOfJson = ".";

// Reads on to the end of the first value, if that is an object. Leaves faults in the text for the parser to
// name.
JsonShape find_json_shape(TextReader& reader, const std::string& file, const ImportOptions& options,
                          const Progress& progress);

}  // namespace clscope
