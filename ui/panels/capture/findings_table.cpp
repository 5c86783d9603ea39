#include "ui/panels/capture/findings_table.h"

#include <QStandardItemModel>

#include "engine/text/utf8.h"
#include "ui/panels/capture/table_look.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/units.h"

namespace clscope {

FindingsTable::FindingsTable() : model_(new QStandardItemModel(this)) {
  model_->setHorizontalHeaderLabels({tr("Cost"), tr("Finding"), tr("What happened")});
  setModel(model_);
  set_up_rows(*this, tr("Findings"));
  setWordWrap(true);
  horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
  horizontalHeader()->setSectionsClickable(false);
  setVerticalScrollMode(ScrollPerPixel);
  empty_ = EmptyState::over(this, {}, {});
  connect(selectionModel(), &QItemSelectionModel::currentRowChanged, this,
          [this](const QModelIndex& current) {
            const Pick pick{Pick::Kind::Finding, static_cast<capture::Index>(current.row())};
            if (current.isValid() && std::exchange(picked_, pick) != pick) Q_EMIT picked(pick);
          });
  connect(this, &QTableView::activated, this, [this] { Q_EMIT opened(picked_); });
}

void FindingsTable::show_study(const CaptureStudy& study) {
  selectionModel()->clear();
  model_->setRowCount(0);
  for (const capture::Finding& finding : study.findings) {
    auto* title = new QStandardItem(to_qt(finding.title));
    title->setFont(theme::heading_font());
    model_->appendRow({new QStandardItem(finding.cost_ns > 0 ? time_text(finding.cost_ns / 1e6) : "–"), title,
                       new QStandardItem(to_qt(printable_line(finding.message)))});
  }
  empty_->set_text(tr("No findings"),
                   study.capture->calls.empty()
                       ? tr("No OpenCL call has been recorded.")
                       : tr("No call failed, nothing piles up or is repeated, and the device is kept busy."));
  fit_columns(*this);
  setColumnWidth(1,
                 QFontMetrics(theme::heading_font()).horizontalAdvance("The same bytes are uploaded again") +
                     2 * theme::kMargin);
  fit_rows();
}

void FindingsTable::set_picked(Pick pick) {
  picked_ = pick;
  pick.kind == Pick::Kind::Finding ? selectRow(static_cast<int>(pick.index)) : selectionModel()->clear();
}

void FindingsTable::resizeEvent(QResizeEvent* event) {
  QTableView::resizeEvent(event);
  fit_rows();
}

void FindingsTable::fit_rows() {
  for (int row = 0; row < model_->rowCount(); ++row) setRowHeight(row, sizeHintForRow(row) + theme::kMargin);
}

}  // namespace clscope
