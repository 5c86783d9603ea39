// Answers SQL over loaded tables on one or more devices: bounds from leading bits, or exactly. What no
// device can do, DuckDB answers.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/job/progress.h"
#include "engine/query/query.h"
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

enum class Answerer : std::uint8_t { DeviceOrDuckdb, Device, Duckdb };

struct QuerySettings {
  KernelForm form = KernelForm::Automatic;
  Fusion fusion = Fusion::Background;
  bool hide_fp64 = false;
  std::uint64_t memory_budget = 0;  // bytes of planes on each device; 0 chooses from the device
  bool trace = false;               // the select kernel prints its verdict on the first rows
  bool profile = false;             // wait for each operator, so that its time and bytes are known
  Packing packing = Packing::WhenRepeated;
  Answerer answerer = Answerer::DeviceOrDuckdb;
  std::uint64_t duckdb_memory = 0;  // bytes; 0 for half of what is free
};

// Where a table comes from. Every part may be left out.
struct TableOrigin {
  std::vector<std::filesystem::path> files;  // FROM 'file' finds a table of one
  // Whether it is what its files hold now, read without settings. DuckDB then reads a Parquet file itself.
  std::function<bool()> is_as_stored;
  // Reads it with at least these columns, or all, when a query first needs them. Several tables may be read
  // at once.
  std::function<TablePtr(const std::optional<std::vector<std::string>>& columns, const Progress&)> read;
};

struct NamedTable {
  std::string name;
  TablePtr table;  // null until its origin has read it
  TableOrigin origin;
};

constexpr std::string_view kLogarithmicBins = "log";

// By default the bins span the bulk of the values, and a long tail gets logarithmic ones.
struct BinChoice {
  std::optional<ValueSpan> span;  // of the column's type
  bool whole = false;             // span the outliers too
  std::string width;              // "0.5", "15 minutes", "1 month" or kLogarithmicBins
  std::optional<Query> among;     // whose rows decide the commonest of many texts; else the whole table's
  bool operator==(const BinChoice&) const = default;
};

// A column of the query's first table, over the rows that pass its FROM and WHERE.
struct HistogramRequest {
  Query query;
  std::string column;
  BinChoice bins;
  bool operator==(const HistogramRequest&) const = default;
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
  // Leaves every query to DuckDB, for that reason.
  void use_no_device(std::string reason);
  // What calls one of those two, if neither has been called when a device is first needed.
  void on_devices_needed(std::function<void(const Progress&)> choose);
  bool has_devices() const;
  const QuerySettings& settings() const;
  void set_settings(const QuerySettings& settings);

  // Replaces a table of the same name. The first table is also called `t`. It may be null if its origin
  // can read it.
  void add_table(const std::string& name, TablePtr table, TableOrigin origin = {});
  void remove_table(const std::string& name);
  const std::vector<NamedTable>& tables() const;

  // Puts the tables' planes on the devices now rather than at the first query.
  void upload(const Progress& progress = {});
  // Builds the fixed kernels now rather than at the first query.
  void warm(const Progress& progress = {});
  MemoryUse memory_use() const;

  // Throws the SqlError that shows, before any rows are read, that the device will not answer the query.
  void screen(const Query& query, const Progress& progress = {});

  // Only the first `most_groups` get a row. After a SqlError, answer() may still have an answer from DuckDB.
  Bounds bounds(const Query& query, int bits = kDefaultBits, const Progress& progress = {},
                std::size_t most_groups = SIZE_MAX);
  Answer answer(const Query& query, const Progress& progress = {});

  // From the `first` bounds to the answer, by way of tighter ones while these are loose and slow enough to
  // watch.
  Answer refine(const Query& query, const Bounds& first, const std::function<void(const Bounds&)>& on_bounds,
                const Progress& progress = {});

  // Up to `count` rows of an answer, from row `first` on.
  std::vector<Row> fetch(const Answer& answer, std::uint64_t first, std::uint64_t count,
                         const Progress& progress = {});
  // The same rows without a copy of each. A row's values last until `visit` returns.
  void for_each_row(const Answer& answer, std::uint64_t first, std::uint64_t count,
                    const std::function<void(std::span<const Value>)>& visit, const Progress& progress = {});

  // The same rows as they are held, for several threads to read: those of `block` from `first` on.
  void for_each_block(
      const Answer& answer, std::uint64_t first, std::uint64_t count,
      const std::function<void(const RowBlock& block, std::size_t first, std::size_t count)>& visit,
      const Progress& progress = {});

  // The rows that pass the query's FROM and WHERE, with every column of its first table.
  Answer matching_rows(const Query& query, const Progress& progress = {});

  // One histogram for each request: with bounds from the leading `bits`, or exact without them.
  std::vector<Histogram> histograms(const std::vector<HistogramRequest>& requests, std::optional<int> bits,
                                    const Progress& progress = {});
  // Such a histogram's bins alone.
  Histogram empty_histogram(const HistogramRequest& request, const Progress& progress = {});

  // The rows of `x.query`, binned by two columns.
  Density density(const HistogramRequest& x, const std::string& y, const BinChoice& y_bins = {},
                  const Progress& progress = {});

  // What a window needs to know of a query without running it.
  struct Outline {
    std::string table;                        // the first one
    std::vector<std::string> filter_columns;  // of that table, in the order of their first use
    std::vector<std::string> output_columns;  // likewise
  };
  Outline outline(const Query& query, const Progress& progress = {}) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Rows from elsewhere, to be read or exported as an answer is.
Answer answer_of(std::vector<ResultColumn> columns, const std::vector<Row>& rows);

}  // namespace clscope
