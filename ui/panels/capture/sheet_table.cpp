#include "ui/panels/capture/sheet_table.h"

#include <QScrollBar>

#include "ui/engine_link.h"
#include "ui/models/sheet_model.h"
#include "ui/panels/capture/table_look.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/units.h"

namespace clscope {

SheetTable::SheetTable(EngineLink& link, std::string_view sheet, Pick::Kind kind, const QString& title)
    : link_(link), sheet_(sheet), kind_(kind), model_(new SheetModel(this)) {
  setModel(model_);
  set_up_rows(*this, title);
  if (kind == Pick::Kind::Launch) setSelectionMode(ContiguousSelection);
  empty_ = EmptyState::over(this, {}, {});
  horizontalHeader()->setSortIndicator(0, Qt::AscendingOrder);
  horizontalHeader()->setSortIndicatorShown(true);
  connect(horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, &SheetTable::refresh);
  connect(selectionModel(), &QItemSelectionModel::currentRowChanged, this,
          [this](const QModelIndex& current) {
            if (!current.isValid() || picked_ == Pick{kind_, model_->rows()[current.row()]}) return;
            picked_ = {kind_, model_->rows()[current.row()]};
            Q_EMIT picked(picked_);
          });
  connect(this, &QTableView::activated, this, [this](const QModelIndex& index) {
    Q_EMIT opened({kind_, model_->rows()[index.row()]});
  });
}

void SheetTable::show_study(CaptureStudyPtr study, capture::Span within) {
  study_ = std::move(study);
  within_ = within;
  refresh();
}

void SheetTable::showEvent(QShowEvent* event) {
  QTableView::showEvent(event);
  if (stale_) refresh();
}

void SheetTable::refresh() {
  if (study_ == nullptr) return;
  const std::shared_ptr<const capture::Sheet> sheet(study_, &study_->sheets.at(sheet_));
  stale_ = !isVisible();
  if (stale_) return model_->set_rows(sheet, {});
  const QHeaderView& header = *horizontalHeader();
  link_.run(
      this, {"capture.rows." + to_qt(sheet_), tr("Sorting"), true},
      [sheet, within = within_, column = model_->sheet_column(header.sortIndicatorSection()),
       descending = header.sortIndicatorOrder() == Qt::DescendingOrder](Session&, const Progress&) {
        return capture::sheet_rows(*sheet, within, column, descending);
      },
      [this, sheet](std::vector<capture::Index> rows) {
        const bool was_empty = model_->rowCount() == 0;
        const int scrolled = verticalScrollBar()->value();
        const std::size_t count = rows.size();
        rows.resize(std::min(count, kMostRows));
        model_->set_rows(sheet, std::move(rows));
        empty_->set_text(tr("No %1").arg(to_qt(sheet_)),
                         sheet->rows == 0 ? tr("None was recorded.") : tr("None lies in the selected time."));
        if (was_empty) fit_columns(*this);
        select_picked();
        if (!was_empty) verticalScrollBar()->setValue(scrolled);
        Q_EMIT listed(count);
      },
      [](const Failure&) {});
}

void SheetTable::set_picked(Pick pick) {
  if (std::exchange(picked_, pick) != pick) select_picked();
}

void SheetTable::select_picked() {
  const std::vector<capture::Index>& rows = model_->rows();
  const auto found = picked_.kind == kind_ ? std::ranges::find(rows, picked_.index) : rows.end();
  if (found == rows.end()) return selectionModel()->clear();
  const QModelIndex index = model_->index(static_cast<int>(found - rows.begin()), 0);
  selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
}

std::vector<capture::Index> SheetTable::selected() const {
  std::vector<capture::Index> indices;
  for (const QItemSelectionRange& range : selectionModel()->selection())
    indices.insert(indices.end(), model_->rows().begin() + range.top(),
                   model_->rows().begin() + range.bottom() + 1);
  std::ranges::sort(indices);
  return indices;
}

}  // namespace clscope
