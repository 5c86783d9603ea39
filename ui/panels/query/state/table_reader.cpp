#include "ui/panels/query/state/table_reader.h"

#include <QDateTime>
#include <QFileInfo>

#include "ui/panels/query/charts/chart_choice.h"
#include "ui/panels/query/state/sample_table.h"

namespace clscope {
namespace {

constexpr qint64 kLargeFile = 8 << 20;
constexpr qint64 kSlowFile = 64 << 20;
constexpr std::uint64_t kPreviewRows = 100;

// Those of the first chart and of the linked histograms.
std::vector<std::string> columns_on_show(const Table& first_rows, const std::vector<ResultColumn>& columns) {
  std::vector<std::string> names = telling_columns(first_rows, kLinkedColumns);
  names.push_back(choose_chart({}, {.table_columns = columns, .one_row = true}).choice.x);
  return names;
}

}  // namespace

QString stamp_of(const TableSource& source) {
  QString stamp;
  for (const std::filesystem::path& file : source.files) {
    const QFileInfo info(file);
    if (!info.isFile() && !info.isDir()) return {};
    stamp += QStringLiteral("%1 %2;").arg(info.size()).arg(info.lastModified().toMSecsSinceEpoch());
  }
  return stamp;
}

TablePreview TableReader::preview(const Progress& progress) const {
  const auto exceeds = [this](qint64 bytes) {
    const QFileInfo file(source_.files.front());
    return file.isDir() || (file.isFile() && file.size() > bytes);
  };
  TablePreview preview;
  if (source_.files.empty() || !exceeds(kLargeFile)) return preview;
  ImportOptions options = source_.options;
  options.first_rows_only = true;
  TablePtr table;
  try {
    table = import_table(source_.files, options, progress).table;
  } catch (const ImportError&) {
    return {};
  }
  for (const Column& column : table->columns) preview.columns.push_back({column.name, column.type});
  preview.rows.resize(std::min(table->rows, kPreviewRows));
  for (std::size_t row = 0; row < preview.rows.size(); ++row) {
    for (std::size_t column = 0; column < table->columns.size(); ++column)
      preview.rows[row].push_back(table->cell(row, column));
  }
  if (exceeds(kSlowFile) && table->columns.size() > 2 * kLinkedColumns)
    preview.first_columns = columns_on_show(*table, preview.columns);
  return preview;
}

ImportedTable TableReader::read(const std::optional<std::vector<std::string>>& columns,
                                const Progress& progress) {
  if (source_.files.empty()) return {sample_table(kSampleRows, progress)};
  if (columns) {
    ImportOptions options = source_.options;
    options.only_columns = columns;
    return import_table(source_.files, options, progress);
  }
  std::unique_lock lock(reading_whole_, std::defer_lock);
  while (!lock.try_lock_for(std::chrono::milliseconds(50))) progress.report("Waiting for the other columns");
  if (!whole_.table) whole_ = import_table(source_.files, source_.options, progress);
  return whole_;
}

}  // namespace clscope
