// Answers SQL over loaded tables on one or more devices: bounds from leading bits, or exactly.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/job/progress.h"
#include "engine/query/results.h"
#include "engine/query/sql_error.h"
#include "engine/table/table.h"

namespace clscope {

class Context;
class ProgramCache;

constexpr int kDefaultBits = 8;

enum class KernelForm : std::uint8_t { Automatic, Cpu, Gpu };

enum class Fusion : std::uint8_t {
  Background,  // on a large table, build a fused kernel aside and use it when it is ready
  Wait,        // on a large table, build it first
  Always,      // on every table, build it first
  Never,
};

// Whether the columns that a query computes with are also kept as a word for each row, within the budget.
enum class Packing : std::uint8_t {
  WhenRepeated,  // on a large table, from the third query that would gain from it
  Always,
  Never,
};

struct QuerySettings {
  KernelForm form = KernelForm::Automatic;
  Fusion fusion = Fusion::Background;
  bool hide_fp64 = false;
  std::uint64_t memory_budget = 0;  // bytes of planes on each device; 0 chooses from the device
  bool trace = false;               // the select kernel prints its verdict on the first rows
  bool profile = false;             // wait for each operator, so that its time and bytes are known
  Packing packing = Packing::WhenRepeated;
};

struct NamedTable {
  std::string name;
  TablePtr table;
};

struct HistogramRequest {
  std::string column;
  std::string where;  // a condition without the word WHERE; empty for all rows
};

struct MemoryUse {
  std::uint64_t table_bytes = 0;       // planes on the host, which a CPU device shares
  std::uint64_t dictionary_bytes = 0;  //
  std::uint64_t device_bytes = 0;      // copies of planes in device memory
  std::uint64_t packed_bytes = 0;  // evictable copies: of columns in frequent use, for joins, and look-ups
};

// Use it from one thread at a time. A failed call leaves the tables as they were.
class QueryEngine {
 public:
  explicit QueryEngine(ProgramCache& cache);
  ~QueryEngine();

  // Several devices share each table's chunks by their measured speed.
  void use_devices(std::vector<std::shared_ptr<Context>> contexts);
  const QuerySettings& settings() const;
  void set_settings(const QuerySettings& settings);

  // Replaces a table of the same name. The first table is also called `t`.
  void add_table(const std::string& name, TablePtr table);
  void remove_table(const std::string& name);
  const std::vector<NamedTable>& tables() const;

  // Puts the tables' planes on the devices now rather than at the first query.
  void upload(const Progress& progress = {});
  // Builds the fixed kernels now rather than at the first query.
  void warm(const Progress& progress = {});
  MemoryUse memory_use() const;

  Bounds bounds(const std::string& sql, int bits = kDefaultBits, const Progress& progress = {});
  Answer answer(const std::string& sql, const Progress& progress = {});

  // Bounds at `bits`, then at more bits while a step is slow enough to watch, then the answer.
  Answer refine(const std::string& sql, int bits, const std::function<void(const Bounds&)>& on_bounds,
                const Progress& progress = {});

  // Up to `count` rows of an answer, from row `first` on.
  std::vector<Row> fetch(const Answer& answer, std::uint64_t first, std::uint64_t count,
                         const Progress& progress = {});
  // The same rows without a copy of each. A row's values last until `visit` returns.
  void for_each_row(const Answer& answer, std::uint64_t first, std::uint64_t count,
                    const std::function<void(std::span<const Value>)>& visit, const Progress& progress = {});

  // The rows that pass the FROM and WHERE of `sql`, with every column of its first table.
  Answer matching_rows(const std::string& sql, const Progress& progress = {});

  // One histogram for each request: with bounds from the leading `bits`, or exact without them.
  std::vector<Histogram> histograms(const std::string& table, const std::vector<HistogramRequest>& requests,
                                    std::optional<int> bits, const Progress& progress = {});

  // The histogram of a column of the first table of `sql`, over the rows that pass its FROM and WHERE.
  Histogram histogram_of_query(const std::string& sql, const std::string& column, std::optional<int> bits,
                               const Progress& progress = {});

  // The same, in finer bins that cover just the values from `low` to `high`, which are of the column's type.
  Histogram histogram_within(const std::string& sql, const std::string& column, const Value& low,
                             const Value& high, std::optional<int> bits, const Progress& progress = {});

  // The same rows binned by two columns, on a grid of up to 128 by 128.
  Density density(const std::string& sql, const std::string& x, const std::string& y,
                  const Progress& progress = {});

  // The same, in finer bins along each axis that has a span; rows beyond those bins are not counted.
  Density density_within(const std::string& sql, const std::string& x, const std::string& y,
                         const std::optional<ValueSpan>& x_span, const std::optional<ValueSpan>& y_span,
                         const Progress& progress = {});

  // What a window needs to know of a query without running it.
  struct Outline {
    std::string table;                        // the first one
    std::vector<std::string> filter_columns;  // of that table, in the order of their first use
    std::vector<std::string> output_columns;  // likewise
  };
  Outline outline(const std::string& sql) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// A name or a value as SQL spells it, quoted where needed.
std::string sql_name(std::string_view name);
std::string sql_literal(const Value& value);

}  // namespace clscope
