// The tables of one run of `query`, each of which is read only if and when the engine needs it.
#pragma once

#include <mutex>
#include <set>

#include "app/cli/table_arguments.h"
#include "engine/import/import_options.h"
#include "engine/job/stopwatch.h"
#include "engine/query/query_engine.h"

namespace clscope::cli {

class QueryTables {
 public:
  // Adds those of the arguments, and the files that the query names itself. They leave the engine with this
  // object.
  QueryTables(QueryEngine& engine, const std::vector<std::string>& arguments, const Query& query,
              ImportOptions options);
  ~QueryTables();
  QueryTables(const QueryTables&) = delete;
  QueryTables& operator=(const QueryTables&) = delete;

  const std::vector<std::filesystem::path>& files() const { return files_; }
  double reading_milliseconds() const { return milliseconds_; }

 private:
  void add(const TableArgument& table);
  TablePtr read(const TableArgument& table, const std::optional<std::vector<std::string>>& columns,
                const Progress& progress);

  QueryEngine& engine_;
  ImportOptions options_;
  bool has_settings_;
  std::vector<std::filesystem::path> files_;
  Stopwatch clock_;
  std::mutex mutex_;                                      // over the rest
  std::set<std::pair<std::string, std::string>> warned_;  // by table
  std::shared_ptr<const void> capture_;                   // so that it is read once for all its tables
  double milliseconds_ = 0;                               // in which any table was being read
  double counted_until_ = 0;
};

}  // namespace clscope::cli
