// The loaded tables: loads them beside the worker, hands them to the engine and watches their files.
#pragma once

#include <QFileSystemWatcher>
#include <QObject>
#include <QTimer>
#include <deque>

#include "engine/import/import.h"
#include "engine/query/query_engine.h"
#include "ui/engine_link.h"
#include "ui/panels/query/state/table_reader.h"

namespace clscope {

struct LoadedTable {
  TableSource source;
  ImportedTable imported;
  double load_milliseconds = 0;
  QString stamp;  // the files' sizes and dates, when they were read or last offered for a reload
  bool changed = false;
  std::shared_ptr<TableReader> reader;  // while some columns are unread
};

// A load that fails or is cancelled leaves every table as it was.
class TableSet : public QObject {
  Q_OBJECT

 public:
  explicit TableSet(EngineLink& link, QObject* parent = nullptr);

  const std::vector<LoadedTable>& tables() const { return tables_; }
  const LoadedTable* find(const std::string& name) const;
  std::vector<std::filesystem::path> files() const;

  // Tables load one after another, in the order asked. One of the same name or files is replaced.
  // A large new one that is loaded `InStages` arrives with its first few columns, and grows.
  enum class Loading : std::uint8_t { Whole, InStages };
  void load(TableSource source, Loading loading = Loading::Whole);
  void reload_changed();
  // Loads the files of these tables as one, which then takes their place under the first name.
  void combine(const std::vector<std::string>& names);
  void remove(const std::string& name);
  void cancel();
  const std::deque<TableSource>& waiting() const { return waiting_; }
  bool is_loading() const { return !waiting_.empty(); }

  const MemoryUse& memory() const { return memory_; }
  void measure_memory();
  void set_memory_budget(std::uint64_t bytes);  // 0 for automatic

 Q_SIGNALS:
  void loading_changed();
  // The start of a large file that is still loading.
  void previewed(const std::vector<clscope::ResultColumn>& columns, const std::vector<clscope::Row>& rows);
  void tables_changed();
  void loaded(const clscope::LoadedTable& table, bool replaced);
  // It has more columns now. Those for a query come before that query uses them.
  void grew(const clscope::LoadedTable& table, bool for_a_query);
  void load_failed(const clscope::TableSource& source, const clscope::Failure& failure);
  void changed_on_disk(const clscope::TableSource& source);
  void memory_changed();

 private:
  std::string name_for(const TableSource& source) const;
  void load_next();
  void add(LoadedTable table);
  void give_to_engine(const LoadedTable& table);
  void read_rest(const LoadedTable& table);
  void grow(const std::shared_ptr<TableReader>& reader, const ImportedTable& more, bool for_a_query);
  void watch_files();
  void compare_stamps();

  EngineLink& link_;
  std::vector<LoadedTable> tables_;
  std::deque<TableSource> waiting_;   // the first is loading
  Loading loading_ = Loading::Whole;  // of that one
  std::vector<std::string> combining_;
  MemoryUse memory_;
  QFileSystemWatcher watcher_;
  QTimer quiet_;  // a file that is being written changes many times
};

}  // namespace clscope
