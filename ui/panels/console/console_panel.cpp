#include "ui/panels/console/console_panel.h"

#include <QActionGroup>
#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QComboBox>
#include <QFileDialog>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QScrollBar>
#include <QSettings>
#include <QShortcut>
#include <QTableView>
#include <QTimer>
#include <QToolButton>
#include <algorithm>

#include "engine/system/files/file_replacement.h"
#include "engine/text/csv_cell.h"
#include "engine/text/pieces.h"
#include "engine/text/utf8.h"
#include "ui/models/console_model.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/message_bar.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr int kPollMilliseconds = 50;
constexpr int kCatchUpMilliseconds = 5;
constexpr const char* kBufferSetting = "console/printf_buffer_bytes";

// A spreadsheet must not run what a kernel printed. A negative number or a rule of dashes can do nothing.
std::string as_cell(std::string_view text) {
  const std::string cell = printable_line(text);
  const std::string_view start = trimmed(cell, " \"");
  const bool is_formula = needs_guard(start) && start.find_first_of("=@(|!") != std::string_view::npos;
  return (is_formula ? "\t'" : "\t") + cell;
}

std::string as_log(const std::vector<LinePtr>& lines) {
  std::string log;
  for (const LinePtr& line : lines) {
    log += line_time_text(*line, true).toStdString();
    for (const std::string_view field : {kind_name(line->kind), {line->device}, {line->kernel}})
      log += as_cell(field);
    for (const std::string_view cell : split_at(line->text, "\t")) log += as_cell(cell);
    log += '\n';
  }
  return log;
}

QString route_text(PrintfRoute route) {
  return route == PrintfRoute::Callback ? "cl_arm_printf" : "standard output";
}

}  // namespace

ConsolePanel::ConsolePanel(Console& console, QWidget* parent)
    : QWidget(parent),
      console_(console),
      model_(new ConsoleModel(console, this)),
      timer_(new QTimer(this)),
      view_(new QTableView),
      messages_(new MessageBar) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(theme::kMargin, 2, theme::kMargin, 2);
  layout->setSpacing(4);
  layout->addLayout(make_controls());
  layout->addWidget(messages_);
  layout->addWidget(view_, 1);
  make_view();
  make_route_menu();
  setFocusProxy(view_);

  new QShortcut(
      QKeySequence::Find, this, this, [this] { search_->setFocus(); }, Qt::WidgetWithChildrenShortcut);
  connect(timer_, &QTimer::timeout, this, &ConsolePanel::catch_up);
  apply_filter();
}

QLayout* ConsolePanel::make_controls() {
  kinds_ = new QComboBox;
  kinds_->setAccessibleName("Kind of lines");
  kinds_->setToolTip("Show only one kind of line");
  kinds_->addItem("All kinds");
  for (const LineKind kind : {LineKind::Printf, LineKind::Build, LineKind::Driver, LineKind::Cache}) {
    kinds_->addItem(to_qt(kind_name(kind)), static_cast<int>(kind));
  }
  connect(kinds_, &QComboBox::currentIndexChanged, this, &ConsolePanel::apply_filter);

  search_ = new QLineEdit;
  search_->setAccessibleName("Search the console");
  search_->setPlaceholderText("Search text, kernel or device");
  search_->setClearButtonEnabled(true);
  search_->setMaximumWidth(fontMetrics().averageCharWidth() * 42);
  connect(search_, &QLineEdit::textChanged, this, &ConsolePanel::apply_filter);

  totals_ = theme::plain_label();
  totals_->setObjectName("console_totals");
  totals_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  totals_->setToolTip(QStringLiteral("The console keeps up to %1 of lines, and drops the oldest beyond that.")
                          .arg(bytes_text(Console::kDefaultMemoryLimit)));
  route_ = new QToolButton;
  route_->setObjectName("printf_route");

  auto* row = new QHBoxLayout;
  row->addWidget(theme::heading(tr("Console")));
  row->setSpacing(theme::kSpacing);
  row->addWidget(kinds_);
  row->addWidget(search_, 1);
  row->addWidget(totals_, 1);
  row->addWidget(route_);
  const auto add_button = [&](const QString& text, const QString& tooltip,
                              const std::function<void()>& action) {
    auto* button = new QPushButton(text);
    button->setAccessibleName(text + " the console");
    button->setToolTip(tooltip);
    connect(button, &QPushButton::clicked, this, action);
    row->addWidget(button);
    return button;
  };
  pause_ = add_button("Pause", "Hold the view still. New lines wait until you resume.", [this] {
    model_->set_paused(pause_->isChecked());
    catch_up();
  });
  pause_->setCheckable(true);
  add_button("Copy", "Copy the text of the selected lines, or of all shown lines", [this] { copy(); });
  add_button("Save", "Save the shown lines with their times, devices and kernels", [this] {
    const QString path = QFileDialog::getSaveFileName(this, "Save the console", "console.log");
    if (!path.isEmpty()) save(path);
  });
  add_button("Clear", "Remove all lines", [this] {
    model_->clear();
    apply_filter();
  });
  return row;
}

void ConsolePanel::make_view() {
  view_->setModel(model_);
  view_->setAccessibleName("Console lines");
  view_->setSelectionBehavior(QAbstractItemView::SelectRows);
  view_->setShowGrid(false);
  view_->setWordWrap(false);
  view_->setTabKeyNavigation(false);
  view_->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
  view_->verticalHeader()->hide();
  view_->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
  view_->verticalHeader()->setMinimumSectionSize(1);
  view_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 2);

  QHeaderView* header = view_->horizontalHeader();
  header->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
  header->setStretchLastSection(true);
  // A clickable header asks every row whether it is selected, each time it is painted.
  header->setSectionsClickable(false);
  header->setHighlightSections(false);
  int column = 0;
  for (const char* sample : {"00:00:00.000", "driver", "A rather long name of a device", "a_kernels_name"}) {
    header->resizeSection(column++, fontMetrics().horizontalAdvance(sample) + 2 * theme::kMargin);
  }
  empty_ = EmptyState::over(view_, {}, {});

  const QScrollBar* bar = view_->verticalScrollBar();
  connect(bar, &QScrollBar::valueChanged, this,
          [this, bar](int value) { following_ = value >= bar->maximum(); });
  connect(bar, &QScrollBar::rangeChanged, this, [this](int /*least*/, int most) {
    if (following_) view_->verticalScrollBar()->setValue(most);
  });
  connect(view_, &QTableView::clicked, this, &ConsolePanel::activate);
  for (const Qt::Key key : {Qt::Key_Return, Qt::Key_Enter}) {
    new QShortcut(
        key, view_, this, [this] { activate(view_->currentIndex()); }, Qt::WidgetShortcut);
  }
  new QShortcut(
      QKeySequence::Copy, view_, this, [this] { copy(); }, Qt::WidgetShortcut);
}

void ConsolePanel::make_route_menu() {
  const QVariant chosen = QSettings().value(kBufferSetting);
  if (chosen.isValid()) console_.set_printf_buffer_bytes(chosen.toULongLong());

  auto* menu = new QMenu(route_);
  menu->addAction("Buffer for cl_arm_printf, from the next run")->setEnabled(false);
  auto* sizes = new QActionGroup(menu);
  for (const std::size_t mebibytes : {1, 4, 16, 64, 256}) {
    const std::size_t bytes = mebibytes << 20;
    QAction* action = sizes->addAction(menu->addAction(bytes_text(bytes), this, [this, bytes] {
      console_.set_printf_buffer_bytes(bytes);
      QSettings().setValue(kBufferSetting, static_cast<qulonglong>(bytes));
    }));
    action->setCheckable(true);
    action->setChecked(bytes == console_.printf_buffer_bytes());
  }
  route_->setMenu(menu);
  route_->setPopupMode(QToolButton::InstantPopup);
  route_->setAutoRaise(true);
}

// Whole rows, so that the top one is not cut in half.
QSize ConsolePanel::sizeHint() const {
  constexpr int kRows = 5;
  const int view_height = view_->horizontalHeader()->sizeHint().height() +
                          kRows * view_->verticalHeader()->defaultSectionSize() + 2 * view_->frameWidth();
  return QWidget::sizeHint() + QSize(0, view_height - view_->sizeHint().height());
}

bool ConsolePanel::is_busy() const {
  return behind_ || (!pause_->isChecked() && model_->totals().waiting > 0);
}

void ConsolePanel::catch_up() {
  // When old lines are dropped, one who has scrolled up keeps looking at the same line.
  const bool following = following_;
  const QPersistentModelIndex top = following ? QModelIndex() : view_->indexAt({0, 0});
  behind_ = model_->catch_up();
  if (top.isValid() && top.row() != view_->verticalScrollBar()->value())
    view_->verticalScrollBar()->setValue(top.row());
  following_ = following;

  timer_->start(behind_ ? kCatchUpMilliseconds : kPollMilliseconds);
  show_totals();
  show_route();
}

void ConsolePanel::apply_filter() {
  const QVariant kind = kinds_->currentData();
  model_->set_filter(kind.isValid() ? std::optional(static_cast<LineKind>(kind.toInt())) : std::nullopt,
                     search_->text());
  if (kind.isValid() || !search_->text().isEmpty()) {
    empty_->set_text({}, "No line matches. Clear the search, or show all kinds.");
  } else {
    empty_->set_text({}, "What kernels print appears here, with build logs and the driver's messages.");
  }
  following_ = true;
  catch_up();
}

void ConsolePanel::show_totals() {
  const ConsoleModel::Totals totals = model_->totals();
  const auto shown = static_cast<std::uint64_t>(model_->rowCount());
  QString text = count_text(totals.held, "line");
  if (shown != totals.held) text = count_text(shown) + " of " + text;
  if (totals.dropped > 0) text += ", " + count_text(totals.dropped) + " dropped";
  if (pause_->isChecked()) text += ", " + count_text(totals.waiting) + " waiting";
  totals_->setText(text);
}

void ConsolePanel::show_route() {
  const std::vector<Console::DeviceRoute> routes = console_.routes();
  QString tooltip =
      "How printf gets here: through a callback on devices with cl_arm_printf, and on all others "
      "by capturing the driver's standard output.";
  for (const auto& [device, route] : routes)
    tooltip += "\n" + to_qt(printable_line(device)) + ": " + route_text(route);
  const QString text = routes.empty() ? "printf route" : "printf via " + route_text(routes.back().route);
  route_->setText(text + "  ");  // room for the menu's arrow
  route_->setToolTip(theme::plain_tooltip(tooltip));
}

void ConsolePanel::activate(const QModelIndex& index) {
  if (!index.isValid()) return;
  if (const std::optional<SourceLocation> place = model_->location(index.row())) {
    Q_EMIT location_activated(to_qt(place->file), place->line, place->column,
                              to_qt(model_->line(index.row())->kernel));
  }
}

void ConsolePanel::copy() {
  const QItemSelection selection = view_->selectionModel()->selection();
  std::vector<bool> wanted(static_cast<std::size_t>(model_->rowCount()), selection.isEmpty());
  for (const QItemSelectionRange& range : selection) {
    std::fill(wanted.begin() + range.top(), wanted.begin() + range.bottom() + 1, true);
  }
  std::vector<LinePtr> lines;
  for (int row = 0; row < model_->rowCount(); ++row) {
    if (wanted[static_cast<std::size_t>(row)]) lines.push_back(model_->line(row));
  }
  if (lines.empty()) return;
  copier_ = std::jthread([this, lines = std::move(lines)] {
    std::string text;
    for (const LinePtr& line : lines) text.append(printable(line->text)) += '\n';
    QMetaObject::invokeMethod(this, [copied = to_qt(text)] { QApplication::clipboard()->setText(copied); });
  });
}

void ConsolePanel::save(const QString& path) {
  std::vector<LinePtr> lines;
  lines.reserve(static_cast<std::size_t>(model_->rowCount()));
  for (int row = 0; row < model_->rowCount(); ++row) lines.push_back(model_->line(row));
  messages_->clear();
  saver_ = std::jthread([this, path, lines = std::move(lines)] {
    try {
      replace_file(QFile::encodeName(path).toStdString(), as_log(lines));
      QMetaObject::invokeMethod(this, [this, path] { Q_EMIT saved(path); });
    } catch (const std::exception& error) {
      QMetaObject::invokeMethod(this,
                                [this, message = to_qt(error.what())] { messages_->show_error(message); });
    }
  });
}

}  // namespace clscope
