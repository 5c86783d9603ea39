#include "ui/panels/query/views/result_grid.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QKeyEvent>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QTableView>
#include <algorithm>
#include <numeric>
#include <set>

#include "ui/models/result_model.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr std::uint64_t kEdgeRows = 512;  // the window slides once the view is this near its end
constexpr std::uint64_t kMostSteps = 1 << 30;
constexpr int kFittedColumns = 60;
constexpr int kFittedRows = 16;

}  // namespace

ResultGrid::ResultGrid(QWidget* parent)
    : QWidget(parent),
      model_(new ResultModel(this)),
      table_(new QTableView),
      scroll_bar_(new QScrollBar(Qt::Vertical)) {
  table_->setModel(model_);
  table_->setFrameShape(QFrame::NoFrame);
  table_->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  table_->setVerticalScrollMode(QAbstractItemView::ScrollPerItem);
  table_->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
  table_->setTabKeyNavigation(false);
  table_->setWordWrap(false);
  table_->setShowGrid(false);
  table_->setAlternatingRowColors(true);
  table_->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
  table_->verticalHeader()->setMinimumSectionSize(1);
  table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 7);
  // A highlighted section asks whether its whole row or column is selected.
  table_->verticalHeader()->setHighlightSections(false);
  table_->horizontalHeader()->setHighlightSections(false);
  table_->installEventFilter(this);
  scroll_bar_->setAccessibleName(tr("Position in the rows"));

  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(0);
  layout->addWidget(table_);
  layout->addWidget(scroll_bar_);

  connect(scroll_bar_, &QScrollBar::valueChanged, this, [this](int step) {
    if (!scrolling_) scroll_to(step == scroll_bar_->maximum() ? last_top_row() : step * rows_per_step());
  });
  connect(table_->verticalScrollBar(), &QScrollBar::valueChanged, this, &ResultGrid::follow_table);
  connect(table_->verticalScrollBar(), &QScrollBar::rangeChanged, this, &ResultGrid::follow_table);
  connect(model_, &ResultModel::dataChanged, this, &ResultGrid::fit_columns);
  connect(model_, &ResultModel::modelReset, this, [this] {
    fitted_ = false;
    table_->verticalHeader()->setVisible(model_->rowCount() > 0);
    scroll_to(0);
    fit_columns();
  });
  follow_table();
}

std::uint64_t ResultGrid::top_row() const {
  return model_->first_row() + table_->verticalScrollBar()->value();
}

std::uint64_t ResultGrid::last_top_row() const {
  return model_->total_rows() - model_->rowCount() + table_->verticalScrollBar()->maximum();
}

std::uint64_t ResultGrid::rows_per_step() const { return model_->total_rows() / kMostSteps + 1; }

void ResultGrid::follow_table() {
  if (!scrolling_) scroll_to(top_row());
}

void ResultGrid::scroll_to(std::uint64_t row) {
  const QScopedValueRollback guard(scrolling_, true);
  row = std::min(row, last_top_row());
  const std::uint64_t first = model_->first_row();
  if (row < first + kEdgeRows || row + kEdgeRows > first + model_->rowCount()) {
    const QModelIndex current = table_->currentIndex();
    model_->slide_to(row - std::min<std::uint64_t>(row, ResultModel::kWindowRows / 2));
    if (model_->first_row() != first) {
      const std::uint64_t moved = first + current.row() - model_->first_row();  // wraps if it left the window
      table_->clearSelection();
      table_->setCurrentIndex(moved < ResultModel::kWindowRows
                                  ? model_->index(static_cast<int>(moved), current.column())
                                  : QModelIndex());
    }
  }
  table_->verticalScrollBar()->setValue(static_cast<int>(row - model_->first_row()));
  scroll_bar_->setRange(0, static_cast<int>(last_top_row() / rows_per_step()));
  scroll_bar_->setPageStep(table_->verticalScrollBar()->pageStep());
  scroll_bar_->setValue(static_cast<int>(row / rows_per_step()));
  scroll_bar_->setVisible(scroll_bar_->maximum() > 0);
  const std::uint64_t last_in_view = std::min(row + scroll_bar_->pageStep() + 1, model_->total_rows());
  QHeaderView& numbers = *table_->verticalHeader();
  const int width = fontMetrics().horizontalAdvance(count_text(last_in_view)) + 20;
  if (numbers.minimumWidth() == width) return;
  numbers.setFixedWidth(width);
  Q_EMIT numbers.geometriesChanged();  // or it would grow over the first column
}

void ResultGrid::fit_columns() {
  if (fitted_) return;
  fitted_ = model_->rows_held() > 0;
  const QFontMetrics metrics = fontMetrics();
  for (int column = 0; column < std::min(model_->columnCount(), kFittedColumns); ++column) {
    int widest = metrics.horizontalAdvance(model_->headerData(column, Qt::Horizontal).toString().left(40)) +
                 metrics.height();  // for the sorting mark
    for (int row = 0; fitted_ && row < std::min(model_->rowCount(), kFittedRows); ++row) {
      widest =
          std::max(widest, metrics.horizontalAdvance(model_->index(row, column).data().toString().left(48)));
    }
    table_->setColumnWidth(column, widest + 20);
  }
}

ResultGrid::Selection ResultGrid::selection() const {
  Selection selection;
  std::set<std::size_t> columns;
  std::vector<std::pair<int, int>> spans;
  for (const QItemSelectionRange& range : table_->selectionModel()->selection()) {
    spans.emplace_back(range.top(), range.bottom() + 1);
    for (int column = range.left(); column <= range.right(); ++column) columns.insert(column);
  }
  std::ranges::sort(spans);
  int reached = 0;
  for (const auto& [top, end] : spans) {
    const int first = std::max(top, reached);
    if (first < end) selection.runs.emplace_back(model_->first_row() + first, end - first);
    reached = std::max(reached, end);
  }
  selection.columns.assign(columns.begin(), columns.end());
  const bool every_row = spans.size() == 1 && reached - spans[0].first == model_->rowCount();
  if (spans.empty() || every_row) selection.runs = {{0, model_->total_rows()}};
  if (spans.empty()) {
    selection.columns.resize(model_->columns().size());
    std::iota(selection.columns.begin(), selection.columns.end(), 0);
  }
  return selection;
}

// The table's own first and last row are only those of the window.
bool ResultGrid::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() != QEvent::KeyPress) return false;
  const auto* key = static_cast<const QKeyEvent*>(event);
  const bool to_end = key->matches(QKeySequence::MoveToEndOfDocument);
  if (!to_end && !key->matches(QKeySequence::MoveToStartOfDocument)) return false;
  const int column = std::max(0, table_->currentIndex().column());
  scroll_to(to_end ? last_top_row() : 0);
  table_->setCurrentIndex(model_->index(to_end ? model_->rowCount() - 1 : 0, column));
  return true;
}

}  // namespace clscope
