#include "ui/panels/cache/cache_page.h"

#include <QAction>
#include <QBoxLayout>
#include <QCheckBox>
#include <QFileDialog>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>
#include <QSplitter>
#include <QTimer>

#include "engine/opencl/program.h"
#include "engine/query/query_engine.h"
#include "engine/system/files/file_replacement.h"
#include "ui/engine_link.h"
#include "ui/models/cache_model.h"
#include "ui/panels/cache/entry_details.h"
#include "ui/panels/cache/program_table.h"
#include "ui/widgets/action_button.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/message_bar.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr int kPollMilliseconds = 200;
constexpr int kOtherProcessesMilliseconds = 3000;  // their changes show only in the folder
constexpr const char* kListTag = "cache-list";
constexpr const char* kInspectTag = "cache-inspect";
constexpr const char* kWarmTag = "cache-warm";

QString summary_text(const CacheListing& listing) {
  const ProgramCounts& counts = listing.counts;
  const std::uint64_t hits = counts.from_binary + counts.from_memory;
  const std::uint64_t requests = hits + counts.compiled;
  QStringList parts{
      count_text(listing.entries.size(), "program"),
      QStringLiteral("%1 of %2 on disk").arg(bytes_text(listing.disk_bytes), bytes_text(listing.size_limit))};
  if (requests == 0) {
    parts << "none asked for since the start";
  } else {
    parts << QStringLiteral("hit rate %1 (%2 from memory, %3 from binaries, %4 compiled)")
                 .arg(share_text(static_cast<double>(hits) / static_cast<double>(requests)),
                      count_text(counts.from_memory), count_text(counts.from_binary),
                      count_text(counts.compiled));
    parts << (counts.saved_ms > 0 ? time_text(counts.saved_ms) + " of compiling saved" : "no time saved yet");
  }
  return parts.join("  ·  ");
}

}  // namespace

CachePage::CachePage(EngineLink& link, QWidget* parent)
    : Page(parent),
      link_(link),
      cache_(link.session().cache()),
      table_(new ProgramTable),
      details_(new EntryDetails),
      splitter_(new QSplitter(Qt::Vertical)),
      messages_(new MessageBar),
      summary_(theme::caption()),
      filter_(new QLineEdit) {
  make_actions();
  summary_->setObjectName("cache_summary");
  splitter_->addWidget(table_);
  splitter_->addWidget(details_);
  splitter_->setChildrenCollapsible(false);
  splitter_->setSizes({4400, 5600});

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(theme::kMargin, theme::kMargin, theme::kMargin, theme::kMargin);
  layout->setSpacing(theme::kSpacing);
  layout->addLayout(make_controls());
  layout->addWidget(messages_);
  layout->addWidget(splitter_, 1);
  layout->addWidget(summary_);
  connect_table();
  update_controls();
  connect(details_, &EntryDetails::save_requested, save_, &QAction::trigger);

  auto* timer = new QTimer(this);
  connect(timer, &QTimer::timeout, this, [this] {
    if (isVisible() && (is_stale() || since_listing_.hasExpired(kOtherProcessesMilliseconds))) refresh();
  });
  timer->start(kPollMilliseconds);
}

void CachePage::make_actions() {
  warm_ = make_action(this, "&Warm the cache", "Warm",
                      "Build the built-in kernels now, so that no query waits for the compiler",
                      [this] { warm(); });
  open_ = make_action(this, "&Open in Kernel page", "Open in Kernel page",
                      "Edit and run the selected program's source", [this] {
                        if (details_->record())
                          Q_EMIT open_in_kernel_page(details_->record()->program_source());
                      });
  save_ = make_action(this, "&Save binary…", "Save binary", "Write the selected program's binary to a file",
                      [this] { ask_where_to_save(); });
  evict_ =
      make_action(this, "&Evict", "Evict",
                  "Remove the selected programs from memory and disk. They are compiled again when needed.",
                  [this] { evict(); });
  clear_ = make_action(this, "&Clear the cache", "Clear",
                       "Remove all programs. They are compiled again when needed.", [this] { clear(); });
  find_ = make_action(this, "&Filter", "Filter", "Show only the programs that contain some text",
                      [this] { filter_->setFocus(); });
  verbose_ = make_action(this, "&Verbose", "Verbose",
                         "Log every store, hit, miss and eviction to the console", [] {});
  verbose_->setCheckable(true);
  verbose_->setChecked(cache_.verbose());
  connect(verbose_, &QAction::toggled, this, [this](bool on) { cache_.set_verbose(on); });
  find_->setShortcut(QKeySequence::Find);
  evict_->setShortcut(QKeySequence::Delete);
  evict_->setShortcutContext(Qt::WidgetShortcut);
}

QLayout* CachePage::make_controls() {
  filter_->setAccessibleName("Filter the programs");
  filter_->setPlaceholderText("Filter by routine, device or option");
  filter_->setClearButtonEnabled(true);
  filter_->setMaximumWidth(fontMetrics().averageCharWidth() * 50);
  connect(filter_, &QLineEdit::textChanged, this, [this](const QString& text) {
    table_->set_filter(text);
    follow_selection();
  });

  auto* verbose = new QCheckBox(verbose_->iconText());
  verbose->setToolTip(verbose_->toolTip());
  verbose->setChecked(verbose_->isChecked());
  connect(verbose, &QCheckBox::toggled, verbose_, &QAction::setChecked);
  connect(verbose_, &QAction::toggled, verbose, &QCheckBox::setChecked);

  auto* row = new QHBoxLayout;
  row->addWidget(filter_, 2);
  row->addWidget(verbose);
  row->addStretch(1);
  for (QAction* action : {warm_, open_, evict_, clear_}) row->addWidget(button_for(action));
  return row;
}

void CachePage::connect_table() {
  table_->setContextMenuPolicy(Qt::ActionsContextMenu);
  table_->addActions({open_, save_, evict_});

  empty_ = EmptyState::over(table_, {}, {});
  empty_warm_ = empty_->add_button("Build the built-in kernels", [this] { warm(); });
  connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
          &CachePage::follow_selection);
  connect(table_, &QTableView::doubleClicked, open_, &QAction::trigger);
}

bool CachePage::is_stale() const { return listed_revision_ != cache_.revision(); }

bool CachePage::is_busy() const { return isVisible() && is_stale(); }

void CachePage::showEvent(QShowEvent* event) {
  Page::showEvent(event);
  refresh();
}

void CachePage::refresh() {
  if (link_.is_running(kListTag)) return;
  since_listing_.start();
  listed_revision_ = cache_.revision();
  link_.run(
      this, {.tag = kListTag, .aside = true},
      [](Session& session, const Progress&) { return session.cache().list(); },
      [this](const CacheListing& listing) { show_listing(listing); });
}

void CachePage::show_listing(const CacheListing& listing) {
  table_->set_entries(listing.entries);
  select_wanted_routine(listing);
  summary_->setText(summary_text(listing));
  summary_->setToolTip(theme::plain_tooltip("The cache lives in " + to_qt(listing.folder.string())));
  if (std::exchange(disk_problem_, listing.disk_problem) != listing.disk_problem && !disk_problem_.empty()) {
    messages_->show_message(theme::Tone::Warning,
                            "Programs are kept in memory only: " + to_qt(disk_problem_));
  }
  follow_selection();
}

void CachePage::show_routine(const QString& routine) {
  wanted_routine_ = routine.toStdString();
  filter_->clear();
  listed_revision_.reset();
}

void CachePage::select_wanted_routine(const CacheListing& listing) {
  const auto latest = std::ranges::find_if(listing.entries, [&](const CacheEntry& entry) {
    return entry.summary.identity.routine == wanted_routine_;
  });
  if (wanted_routine_.empty() || latest == listing.entries.end()) return;
  wanted_routine_.clear();
  table_->select(latest->key);
}

void CachePage::follow_selection() {
  const CacheEntry* entry = table_->current_entry();
  const auto wanted = entry ? std::pair(entry->key, entry->summary.binary_bytes) : decltype(inspected_)();
  if (std::exchange(inspected_, wanted) != wanted) {
    const auto show = [this](std::shared_ptr<const CacheRecord> record) {
      details_->show_record(std::move(record));
      update_controls();
    };
    link_.discard(kInspectTag);
    if (entry) {
      link_.run(
          this, {.tag = kInspectTag, .aside = true},
          [key = entry->key](Session& session, const Progress&) { return session.cache().inspect(key); },
          show,
          [this, show](const Failure& failure) {
            show(nullptr);
            report(failure);
          });
    } else {
      show(nullptr);
    }
  }
  update_controls();
}

void CachePage::update_controls() {
  const auto& record = details_->record();
  const bool is_empty = table_->is_empty();
  warm_->setEnabled(!link_.is_running(kWarmTag));
  open_->setEnabled(record != nullptr);
  save_->setEnabled(record && !record->binary.empty());
  evict_->setEnabled(table_->selectionModel()->hasSelection());
  clear_->setEnabled(!is_empty);
  details_->setHidden(is_empty);
  empty_warm_->setVisible(is_empty);
  empty_warm_->setEnabled(warm_->isEnabled());
  if (is_empty) {
    empty_->set_text(
        "Nothing compiled yet",
        "Every program that a query or the Kernel page builds appears here, and is never compiled again.");
  } else {
    empty_->set_text("No program matches", "Clear the filter to see them all.");
  }
}

void CachePage::warm() {
  messages_->clear();
  link_.run(
      this, {.tag = kWarmTag, .title = "Building the built-in kernels"},
      [](Session& session, const Progress& progress) {
        const std::uint64_t before = session.cache().counts().compiled;
        session.queries(progress).warm(progress);
        return session.cache().counts().compiled - before;
      },
      [this](std::uint64_t compiled) {
        Q_EMIT status_message(compiled == 0 ? "The built-in kernels were all in the cache"
                                            : "Compiled " + count_text(compiled, "program"));
        update_controls();
      },
      [this](const Failure& failure) { report(failure); });
  update_controls();
}

void CachePage::evict() {
  const std::vector<std::string> keys = table_->selected_keys();
  link_.run(
      this, {.aside = true},
      [keys](Session& session, const Progress&) {
        for (const std::string& key : keys) session.cache().evict(key);
      },
      [this, count = keys.size()] {
        Q_EMIT status_message("Evicted " + count_text(count, "program"));
        refresh();
      },
      [this](const Failure& failure) { report(failure); });
}

void CachePage::clear() {
  link_.run(
      this, {.title = "Clearing the cache", .aside = true},
      [](Session& session, const Progress&) { session.cache().clear(); },
      [this] {
        Q_EMIT status_message("Cleared the cache");
        refresh();
      },
      [this](const Failure& failure) { report(failure); });
}

void CachePage::ask_where_to_save() {
  const std::shared_ptr<const CacheRecord> record = details_->record();
  const QString stem = QFileInfo(to_qt(record->summary.identity.routine)).completeBaseName();
  const QString path = QFileDialog::getSaveFileName(this, "Save the binary",
                                                    stem + (is_ptx(record->binary) ? ".ptx" : ".bin"));
  if (!path.isEmpty()) save_binary(path);
}

void CachePage::save_binary(const QString& path) {
  if (!details_->record()) return;
  link_.run(
      this, {.aside = true},
      [path, record = details_->record()](Session&, const Progress&) {
        replace_file(QFile::encodeName(path).toStdString(), record->binary);
      },
      [this, path] { Q_EMIT status_message("Saved " + QFileInfo(path).fileName()); },
      [this](const Failure& failure) { report(failure); });
}

void CachePage::report(const Failure& failure) {
  if (!failure.cancelled) messages_->show_error(failure.message);
  update_controls();
}

void CachePage::save_state(QSettings& settings) const {
  settings.setValue("split", splitter_->saveState());
  settings.setValue("sort_column", table_->horizontalHeader()->sortIndicatorSection());
  settings.setValue("descending", table_->horizontalHeader()->sortIndicatorOrder() == Qt::DescendingOrder);
  settings.setValue("verbose", verbose_->isChecked());
}

void CachePage::restore_state(QSettings& settings) {
  splitter_->restoreState(settings.value("split").toByteArray());
  table_->sortByColumn(
      settings.value("sort_column", CacheModel::LastUse).toInt(),
      settings.value("descending", true).toBool() ? Qt::DescendingOrder : Qt::AscendingOrder);
  if (settings.value("verbose").toBool()) verbose_->setChecked(true);
}

QList<QAction*> CachePage::page_actions() const {
  return {warm_, nullptr, find_, open_, save_, evict_, clear_, nullptr, verbose_};
}

}  // namespace clscope
