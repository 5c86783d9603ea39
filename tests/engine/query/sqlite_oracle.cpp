#include "tests/engine/query/sqlite_oracle.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clscope::test {
namespace {

using Statement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

Statement prepare(sqlite3* database, const std::string& sql) {
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(database, sql.c_str(), -1, &statement, nullptr) != SQLITE_OK) {
    throw Error(fmt::format("SQLite: {}: {}", sqlite3_errmsg(database), sql));
  }
  return {statement, sqlite3_finalize};
}

// For the aggregates that SQLite lacks.
struct Sample {
  std::vector<double> values;
  double fraction = 0.5;
};

Sample*& sample_of(sqlite3_context* context) {
  return *static_cast<Sample**>(sqlite3_aggregate_context(context, sizeof(void*)));
}

void collect(sqlite3_context* context, int count, sqlite3_value** arguments) {
  if (sqlite3_value_type(arguments[0]) == SQLITE_NULL) return;
  Sample*& sample = sample_of(context);
  if (sample == nullptr) sample = new Sample;
  sample->values.push_back(sqlite3_value_double(arguments[0]));
  if (count == 2) sample->fraction = sqlite3_value_double(arguments[1]);
}

void quantile(sqlite3_context* context) {
  const std::unique_ptr<Sample> sample(sample_of(context));
  if (!sample) return;
  std::ranges::sort(sample->values);
  const double place = sample->fraction * static_cast<double>(sample->values.size() - 1);
  sqlite3_result_double(context, std::lerp(sample->values[static_cast<std::size_t>(place)],
                                           sample->values[static_cast<std::size_t>(std::ceil(place))],
                                           place - std::floor(place)));
}

void standard_deviation(sqlite3_context* context) {
  const std::unique_ptr<Sample> sample(sample_of(context));
  if (!sample || sample->values.size() < 2) return;
  const auto count = static_cast<long double>(sample->values.size());
  const long double mean = std::accumulate(sample->values.begin(), sample->values.end(), 0.0L) / count;
  long double squares = 0;
  for (const double value : sample->values) squares += (value - mean) * (value - mean);
  sqlite3_result_double(context, static_cast<double>(std::sqrt(squares / (count - 1))));
}

void bind(sqlite3_stmt* statement, int index, const Value& value) {
  if (is_null(value)) {
    sqlite3_bind_null(statement, index);
  } else if (const auto* exact = std::get_if<Decimal>(&value)) {
    sqlite3_bind_int64(statement, index, static_cast<std::int64_t>(exact->digits));
  } else if (const auto* number = std::get_if<double>(&value)) {
    sqlite3_bind_double(statement, index, *number);
  } else if (const auto* truth = std::get_if<bool>(&value)) {
    sqlite3_bind_int(statement, index, static_cast<int>(*truth));
  } else {
    sqlite3_bind_text(statement, index, to_text(value).c_str(), -1, SQLITE_TRANSIENT);
  }
}

Value cell(sqlite3_stmt* statement, int index, int scale) {
  switch (sqlite3_column_type(statement, index)) {
    case SQLITE_NULL:
      return Null{};
    case SQLITE_INTEGER:
      return Decimal{sqlite3_column_int64(statement, index), scale};
    case SQLITE_FLOAT:
      return sqlite3_column_double(statement, index);
    default:
      return std::string(reinterpret_cast<const char*>(sqlite3_column_text(statement, index)));
  }
}

}  // namespace

SqliteOracle::SqliteOracle(const std::vector<PlainTable>& tables) {
  sqlite3* database = nullptr;
  sqlite3_open(":memory:", &database);
  database_.reset(database, sqlite3_close);
  sqlite3_create_function(database, "median", 1, SQLITE_UTF8, nullptr, nullptr, collect, quantile);
  sqlite3_create_function(database, "quantile_cont", 2, SQLITE_UTF8, nullptr, nullptr, collect, quantile);
  sqlite3_create_function(database, "stddev", 1, SQLITE_UTF8, nullptr, nullptr, collect, standard_deviation);
  run("PRAGMA case_sensitive_like = true");
  for (const PlainTable& table : tables) load(table);
}

void SqliteOracle::load(const PlainTable& table) const {
  std::vector<std::string> names(table.columns.size());
  std::ranges::transform(table.columns, names.begin(), &PlainColumn::name);
  run(fmt::format("CREATE TABLE {} ({})", table.name, fmt::join(names, ",")));
  std::ranges::fill(names, "?");
  const Statement insert =
      prepare(database_.get(), fmt::format("INSERT INTO {} VALUES ({})", table.name, fmt::join(names, ",")));
  for (std::size_t row = 0; row < table.rows(); ++row) {
    int index = 0;
    for (const PlainColumn& column : table.columns) bind(insert.get(), ++index, column.values[row]);
    sqlite3_step(insert.get());
    sqlite3_reset(insert.get());
  }
}

TextRows SqliteOracle::run(const std::string& sql, const std::vector<int>& scales) const {
  const Statement statement = prepare(database_.get(), sql);
  TextRows rows;
  int status = 0;
  while ((status = sqlite3_step(statement.get())) == SQLITE_ROW) {
    auto& row = rows.emplace_back();
    for (const int scale : scales)
      row.push_back(to_text(cell(statement.get(), static_cast<int>(row.size()), scale)));
  }
  if (status != SQLITE_DONE) throw Error(fmt::format("SQLite: {}: {}", sqlite3_errmsg(database_.get()), sql));
  return rows;
}

}  // namespace clscope::test
