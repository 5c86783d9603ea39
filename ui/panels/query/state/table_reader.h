// Reads a table's files off the GUI thread: their first rows, some of their columns, or all.
#pragma once

#include <QString>
#include <mutex>

#include "engine/import/import.h"
#include "engine/query/results.h"
#include "ui/panels/query/state/table_source.h"

namespace clscope {

// The files' sizes and dates. Empty while one is missing: there is then nothing to reload.
QString stamp_of(const TableSource& source);

struct TablePreview {
  std::vector<ResultColumn> columns;
  std::vector<Row> rows;
  // What the page shows first, where reading all columns would keep it waiting.
  std::optional<std::vector<std::string>> first_columns;
};

// Any threads may use one at once.
class TableReader {
 public:
  explicit TableReader(TableSource source) : source_(std::move(source)) {}

  // Empty for what loads quickly or can be read only once. A fault is left for read() to report.
  TablePreview preview(const Progress& progress) const;
  // With at least these columns. All of them are read only once, and who asks meanwhile waits for that.
  ImportedTable read(const std::optional<std::vector<std::string>>& columns, const Progress& progress);

 private:
  TableSource source_;
  std::timed_mutex reading_whole_;
  ImportedTable whole_;
};

}  // namespace clscope
