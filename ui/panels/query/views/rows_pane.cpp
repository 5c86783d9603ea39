#include "ui/panels/query/views/rows_pane.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QFrame>
#include <QMenu>
#include <QTabBar>
#include <QTableView>
#include <QToolButton>

#include <QGuiApplication>
#include <QHeaderView>
#include "ui/panels/query/state/row_feed.h"
#include "ui/panels/query/state/table_set.h"
#include "ui/panels/query/views/answer_card.h"
#include "ui/panels/query/views/result_grid.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/units.h"

namespace clscope {

RowsPane::RowsPane(EngineLink& link, const Exploration& exploration, const TableSet& tables, QWidget* parent)
    : QWidget(parent), exploration_(exploration), tables_(tables), grid_(new ResultGrid), tabs_(new QTabBar) {
  // Ahead of the feed, so that it fills the tab that is then in front.
  connect(&exploration, &Exploration::findings_changed, this, &RowsPane::follow_result);
  feed_ = new RowFeed(link, exploration, grid_->model(), this);
  grid_->table().setObjectName("rows");
  grid_->table().setAccessibleName(tr("Rows"));
  empty_ = EmptyState::over(&grid_->table(), {}, {});
  tabs_->setObjectName("row_tabs");
  tabs_->setAccessibleName(tr("Which rows to show"));
  tabs_->setDrawBase(false);
  tabs_->setExpanding(false);
  tabs_->setTabToolTip(tabs_->addTab(tr("Result")), tr("What the query returns"));
  tabs_->setTabToolTip(tabs_->addTab(tr("Matching rows")), tr("The table's rows that pass the WHERE"));
  tabs_->setCurrentIndex(static_cast<int>(feed_->source()));
  make_actions();

  auto* menu = new QMenu(this);
  menu->addActions({copy_, export_result_, export_matching_});
  menu->addSeparator();
  menu->addAction(raw_);
  auto* share = new QToolButton;
  share->setText(tr("Export") + "  ");
  share->setToolTip(tr("Copy the rows, or export them as CSV, Parquet, Arrow or JSON"));
  share->setMenu(menu);
  share->setPopupMode(QToolButton::InstantPopup);
  auto* wide = new QToolButton;
  wide->setDefaultAction(wide_);
  auto* header = new QHBoxLayout;
  header->addWidget(tabs_);
  header->addStretch();
  for (QToolButton* button : {wide, share}) {
    button->setAutoRaise(true);
    header->addWidget(button);
  }
  auto* frame = new QFrame;
  frame->setFrameShape(QFrame::StyledPanel);
  auto* inside = new QVBoxLayout(frame);
  inside->setContentsMargins(0, 0, 0, 0);
  inside->addWidget(grid_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(0);
  layout->addLayout(header);
  layout->addWidget(frame, 1);

  connect(tabs_, &QTabBar::currentChanged, this,
          [this](int tab) { feed_->set_source(static_cast<RowSource>(tab)); });
  connect(grid_->table().horizontalHeader(), &QHeaderView::sectionClicked, this, &RowsPane::sort_by);
  const auto follow_feed = [this] {
    show_order();
    empty_->set_text({}, feed_->empty_text());
    for (QAction* action : {copy_, export_result_, export_matching_})
      action->setEnabled(feed_->has_exact_rows() &&
                         (action != export_matching_ || exploration_.findings().estimate));
  };
  connect(feed_, &RowFeed::changed, this, follow_feed);
  follow_feed();
}

void RowsPane::make_actions() {
  copy_ = new QAction(tr("&Copy with header"), this);
  copy_->setObjectName("copy_rows");
  copy_->setShortcut(QKeySequence::Copy);
  copy_->setShortcutContext(Qt::WidgetShortcut);
  export_result_ = new QAction(tr("Export &result…"), this);
  export_result_->setShortcut(Qt::CTRL | Qt::Key_E);
  export_matching_ = new QAction(tr("Export &matching rows…"), this);
  export_matching_->setShortcut(Qt::CTRL | Qt::SHIFT | Qt::Key_E);
  raw_ = new QAction(tr("Ra&w text in exports"), this);
  raw_->setCheckable(true);
  raw_->setStatusTip(
      tr("Write text that starts with =, +, - or @ as it is; a spreadsheet may then run it as a formula"));
  wide_ = new QAction(tr("Wi&de rows"), this);
  wide_->setIconText(tr("Wide"));
  wide_->setToolTip(tr("Give the rows the chart's room as well"));
  wide_->setCheckable(true);
  grid_->table().addActions({copy_, export_result_, export_matching_});
  grid_->table().setContextMenuPolicy(Qt::ActionsContextMenu);

  connect(copy_, &QAction::triggered, this, [this] {
    ResultGrid::Selection selection = grid_->selection();
    feed_->copy(std::move(selection.runs), std::move(selection.columns), raw_->isChecked());
  });
  connect(export_result_, &QAction::triggered, this, [this] { ask_where_to_export(RowSource::Result); });
  connect(export_matching_, &QAction::triggered, this, [this] { ask_where_to_export(RowSource::Matching); });
}

// With Ctrl or Shift, the click only selects the column.
void RowsPane::sort_by(int column) {
  const Query& query = exploration_.findings().query;
  const std::optional<Query::Order> order = query.order();
  const auto output = static_cast<std::size_t>(column);
  if (feed_->source() == RowSource::Result && QGuiApplication::keyboardModifiers() == Qt::NoModifier)
    Q_EMIT query_wanted(query.ordered_by({output, order && order->output == output && !order->descending}));
  show_order();
}

void RowsPane::show_order() {
  const auto order =
      feed_->source() == RowSource::Result ? exploration_.findings().query.order() : std::nullopt;
  QHeaderView& header = *grid_->table().horizontalHeader();
  header.setSortIndicatorShown(order.has_value());
  if (order)
    header.setSortIndicator(static_cast<int>(order->output),
                            order->descending ? Qt::DescendingOrder : Qt::AscendingOrder);
}

bool RowsPane::is_busy() const { return feed_->has_exact_rows() && grid_->model().is_waiting(); }

// A result that the card shows whole leaves the grid to the matching rows.
void RowsPane::follow_result() {
  const auto& shape = exploration_.findings().shape;
  if (!shape) return;
  QStringList names{shape->one_row && !shape->stands_alone ? "one row" : "rows"};
  for (const ResultColumn& column : shape->columns) names << to_qt(column.name);
  if (std::exchange(column_names_, names) == names) return;
  const bool on_card =
      shape->one_row && shape->columns.size() <= AnswerCard::kMostValues && !shape->table_columns.empty();
  tabs_->setCurrentIndex(static_cast<int>(on_card ? RowSource::Matching : RowSource::Result));
}

void RowsPane::export_rows(RowSource source, const QString& path) {
  feed_->export_rows(source, path.toStdString(), tables_.files(), raw_->isChecked());
}

void RowsPane::ask_where_to_export(RowSource source) {
  const bool result = source == RowSource::Result;
  QFileDialog dialog(this, result ? tr("Export the result") : tr("Export the matching rows"),
                     result ? "result.csv" : "matching-rows.csv",
                     tr("CSV (*.csv);;Parquet (*.parquet);;Arrow (*.arrow);;JSON Lines (*.jsonl)"));
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix("csv");
  connect(&dialog, &QFileDialog::filterSelected, &dialog,
          [&](const QString& filter) { dialog.setDefaultSuffix(filter.section('.', 1).chopped(1)); });
  if (dialog.exec() == QDialog::Accepted) export_rows(source, dialog.selectedFiles().value(0));
}

}  // namespace clscope
