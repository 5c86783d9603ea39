#include "ui/panels/query/state/table_set.h"

#include <QFileInfo>
#include <QPointer>
#include <algorithm>

#include "engine/job/stopwatch.h"
#include "ui/panels/query/state/sample_table.h"

namespace clscope {
namespace {

constexpr auto kLoadTag = "query.load";
constexpr auto kWarmTag = "query.warm";
constexpr int kQuietMilliseconds = 300;

QString rest_tag(const std::string& table) { return QString::fromStdString("query.rest " + table); }

}  // namespace

TableSet::TableSet(EngineLink& link, QObject* parent) : QObject(parent), link_(link) {
  quiet_.setSingleShot(true);
  quiet_.setInterval(kQuietMilliseconds);
  connect(&watcher_, &QFileSystemWatcher::fileChanged, &quiet_, qOverload<>(&QTimer::start));
  connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] {
    if (!quiet_.isActive()) quiet_.start();
  });
  connect(&quiet_, &QTimer::timeout, this, &TableSet::compare_stamps);
}

const LoadedTable* TableSet::find(const std::string& name) const {
  const QString wanted = QString::fromStdString(name);
  const auto found = std::ranges::find_if(tables_, [&](const LoadedTable& table) {
    return wanted.compare(QString::fromStdString(table.source.name), Qt::CaseInsensitive) == 0;
  });
  return found == tables_.end() ? nullptr : &*found;
}

std::vector<std::filesystem::path> TableSet::files() const {
  std::vector<std::filesystem::path> all;
  for (const LoadedTable& table : tables_) std::ranges::copy(table.source.files, std::back_inserter(all));
  return all;
}

std::string TableSet::name_for(const TableSource& source) const {
  const std::string stem = source.files.empty() ? kSampleName : table_name_of(source.files.front());
  std::string name = stem;
  for (int number = 2; find(name) != nullptr; ++number) name = stem + '_' + std::to_string(number);
  return name;
}

void TableSet::load(TableSource source, Loading loading) {
  if (waiting_.empty()) loading_ = loading;
  waiting_.push_back(std::move(source));
  if (waiting_.size() > 1) return;
  load_next();
  // The worker has nothing to do meanwhile. A device's failure is left for the first query to report.
  if (!tables_.empty()) return;
  link_.run(
      this, {kWarmTag},
      [](Session& session, const Progress& progress) { session.queries(progress).warm(progress); }, [] {},
      [](const Failure&) {});
}

void TableSet::reload_changed() {
  for (const LoadedTable& table : tables_) {
    if (table.changed) load(table.source);
  }
}

void TableSet::combine(const std::vector<std::string>& names) {
  TableSource all;
  for (const std::string& name : names) {
    const LoadedTable* table = find(name);
    if (table == nullptr) return;
    if (all.name.empty()) all = {name, {}, table->source.options};
    std::ranges::copy(table->source.files, std::back_inserter(all.files));
  }
  combining_ = names;
  load(std::move(all));
}

void TableSet::load_next() {
  if (!waiting_.empty()) {
    TableSource& source = waiting_.front();
    for (const LoadedTable& table : tables_) {
      if (source.name.empty() && table.source.files == source.files) source = table.source;
    }
    const bool in_stages =
        std::exchange(loading_, Loading::Whole) == Loading::InStages && source.name.empty();
    if (source.name.empty()) source.name = name_for(source);
    const QString title = source.files.empty()
                              ? tr("Making the sample")
                              : tr("Loading %1").arg(QFileInfo(source.files.front()).fileName());
    link_.run(
        this, {kLoadTag, title, true},
        [this, &link = link_, source, in_stages](Session&, const Progress& progress) {
          const auto reader = std::make_shared<TableReader>(source);
          const TablePreview preview = reader->preview(progress);
          link.post(progress, [this, preview] { Q_EMIT previewed(preview.columns, preview.rows); });
          const Stopwatch stopwatch;
          LoadedTable loaded{.source = source, .stamp = stamp_of(source)};
          loaded.imported = reader->read(in_stages ? preview.first_columns : std::nullopt, progress);
          loaded.load_milliseconds = stopwatch.milliseconds();
          if (!loaded.imported.table->unread_columns.empty()) loaded.reader = reader;
          return loaded;
        },
        [this](LoadedTable table) {
          if (!combining_.empty() && combining_.front() == table.source.name) {
            for (std::size_t i = 1; i < combining_.size(); ++i) remove(combining_[i]);
            combining_.clear();
          }
          add(std::move(table));
          waiting_.pop_front();
          load_next();
        },
        [this](const Failure& failure) {
          if (failure.cancelled) return cancel();
          link_.discard(kWarmTag);
          combining_.clear();
          Q_EMIT load_failed(waiting_.front(), failure);
          waiting_.pop_front();
          load_next();
        });
  }
  Q_EMIT loading_changed();
}

void TableSet::cancel() {
  if (waiting_.empty()) return;
  link_.discard(kLoadTag);
  link_.discard(kWarmTag);
  const TableSource source = waiting_.front();
  waiting_.clear();
  combining_.clear();
  Q_EMIT load_failed(source, {.cancelled = true});
  Q_EMIT loading_changed();
}

// The engine lets go of a replaced table after this thread has, so its memory is freed on the worker.
void TableSet::add(LoadedTable table) {
  link_.discard(kWarmTag);
  const LoadedTable* old = find(table.source.name);
  const std::size_t place = old != nullptr ? old - tables_.data() : tables_.size();
  if (old == nullptr) tables_.emplace_back();
  tables_[place] = std::move(table);
  watch_files();
  Q_EMIT tables_changed();
  give_to_engine(tables_[place]);
  read_rest(tables_[place]);
  Q_EMIT loaded(tables_[place], old != nullptr);
  quiet_.start();  // the file may have changed while it was read
}

void TableSet::give_to_engine(const LoadedTable& table) {
  TableOrigin origin{table.source.files, [source = table.source, stamp = table.stamp] {
                       return source.options == ImportOptions{} && stamp_of(source) == stamp;
                     }};
  if (table.reader) {
    origin.read = [self = QPointer(this), &link = link_, reader = table.reader](const auto& columns,
                                                                                const Progress& progress) {
      const ImportedTable more = reader->read(columns, progress);
      // Also if the query is stopped now, since the next will use these columns and their warnings are due.
      link.post({}, [self, reader, more] {
        if (self) self->grow(reader, more, true);
      });
      return more.table;
    };
  }
  link_.run(
      this, {},
      [name = table.source.name, data = table.imported.table, origin](Session& session, const Progress&) {
        session.queries_without_devices().add_table(name, data, origin);
      },
      [this] { measure_memory(); });
}

// If this is stopped or fails, queries still read the columns that they name.
void TableSet::read_rest(const LoadedTable& table) {
  link_.discard(rest_tag(table.source.name));
  if (!table.reader) return;
  link_.run(
      this, {rest_tag(table.source.name), tr("Loading the other columns"), true},
      [reader = table.reader](Session&, const Progress& progress) {
        return reader->read(std::nullopt, progress);
      },
      [this, reader = table.reader](const ImportedTable& whole) { grow(reader, whole, false); },
      [this, source = table.source](const Failure& failure) { Q_EMIT load_failed(source, failure); });
}

void TableSet::grow(const std::shared_ptr<TableReader>& reader, const ImportedTable& more, bool for_a_query) {
  const auto table = std::ranges::find(tables_, reader, &LoadedTable::reader);
  if (table == tables_.end()) return;
  table->imported = more;
  if (more.table->unread_columns.empty()) {
    table->reader.reset();
    link_.discard(rest_tag(table->source.name));
    give_to_engine(*table);
  }
  Q_EMIT tables_changed();
  Q_EMIT grew(*table, for_a_query);
}

void TableSet::remove(const std::string& name) {
  const LoadedTable* table = find(name);
  if (table == nullptr) return;
  const std::string own_name = table->source.name;
  link_.discard(rest_tag(own_name));
  tables_.erase(tables_.begin() + (table - tables_.data()));
  watch_files();
  Q_EMIT tables_changed();
  link_.run(
      this, {},
      [own_name](Session& session, const Progress&) {
        session.queries_without_devices().remove_table(own_name);
      },
      [this] { measure_memory(); });
}

void TableSet::measure_memory() {
  link_.run(
      this, {"query.memory"},
      [](Session& session, const Progress&) { return session.queries_without_devices().memory_use(); },
      [this](const MemoryUse& memory) {
        memory_ = memory;
        Q_EMIT memory_changed();
      });
}

void TableSet::set_memory_budget(std::uint64_t bytes) {
  link_.run(
      this, {},
      [bytes](Session& session, const Progress&) {
        QueryEngine& engine = session.queries_without_devices();
        QuerySettings settings = engine.settings();
        settings.memory_budget = bytes;
        engine.set_settings(settings);
      },
      [this] { measure_memory(); });
}

// The folders too: many programs save by replacing the file, which ends the watch on it.
void TableSet::watch_files() {
  QStringList paths;
  for (const std::filesystem::path& file : files()) {
    if (const QFileInfo info(file); info.isFile() || info.isDir()) paths << info.absoluteFilePath();
    if (const QFileInfo folder(file.parent_path()); folder.isDir()) paths << folder.absoluteFilePath();
  }
  paths.removeDuplicates();
  if (const QStringList old = watcher_.files() + watcher_.directories(); !old.isEmpty())
    watcher_.removePaths(old);
  if (!paths.isEmpty()) watcher_.addPaths(paths);
}

void TableSet::compare_stamps() {
  for (LoadedTable& table : tables_) {
    const QString stamp = stamp_of(table.source);
    if (stamp.isEmpty() || std::exchange(table.stamp, stamp) == stamp) continue;
    table.changed = true;
    watch_files();
    Q_EMIT changed_on_disk(table.source);
  }
}

}  // namespace clscope
