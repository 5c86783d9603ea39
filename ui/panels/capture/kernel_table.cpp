#include "ui/panels/capture/kernel_table.h"

#include <QStandardItemModel>

#include "engine/rerun/capture_comparison.h"
#include "engine/text/utf8.h"
#include "ui/engine_link.h"
#include "ui/panels/capture/table_look.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr int kSortRole = Qt::UserRole;
constexpr int kLaunchRole = Qt::UserRole + 1;

QStandardItem* text_cell(const std::string& text) {
  auto* cell = new QStandardItem(to_qt(printable_line(text)));
  cell->setData(cell->text(), kSortRole);
  cell->setToolTip(theme::plain_tooltip(cell->text()));
  return cell;
}

QStandardItem* number_cell(std::optional<double> value, auto spell) {
  auto* cell = new QStandardItem(value ? spell(*value) : "–");
  cell->setData(value.value_or(-1), kSortRole);
  cell->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
  return cell;
}

QList<QStandardItem*> total_cells(const capture::KernelTotal& total) {
  const auto count = [](double value) { return count_text(static_cast<std::uint64_t>(value)); };
  return {number_cell(total.launches, count), number_cell(total.total_ms(), time_text),
          number_cell(total.mean_ms(), time_text)};
}

QList<QStandardItem*> row_of(const capture::KernelChange& change, bool compared, double all_ns) {
  const capture::KernelTotal& own = change.own;
  QList<QStandardItem*> cells = QList{text_cell(own.name)} + total_cells(own);
  cells.front()->setData(own.first_launch, kLaunchRole);
  if (compared) {
    // The verdict comes first, where a narrow window shows it.
    const QList<QStandardItem*> other = total_cells(change.other);
    const auto times = [](double ratio) { return QString::number(ratio, 'f', 2) + "x"; };
    return {cells[0],
            number_cell(change.speed_up(), times),
            cells[2],
            other[1],
            text_cell(change.outputs_text()),
            cells[3],
            other[2],
            cells[1],
            other[0]};
  }
  const auto timed = [&](double value) { return own.timed > 0 ? std::optional(value) : std::nullopt; };
  return cells << number_cell(timed(static_cast<double>(own.shortest) / 1e6), time_text)
               << number_cell(timed(static_cast<double>(own.longest) / 1e6), time_text)
               << number_cell(timed(own.device_ns / std::max(all_ns, 1.0)), share_text) << new QStandardItem;
}

}  // namespace

KernelTable::KernelTable(EngineLink& link) : link_(link), model_(new QStandardItemModel(this)) {
  model_->setSortRole(kSortRole);
  setModel(model_);
  set_up_rows(*this, tr("Kernels"));
  EmptyState::over(this, tr("No launches"), tr("No kernel was launched in this time."));
  horizontalHeader()->setSortIndicator(2, Qt::DescendingOrder);
  setSortingEnabled(true);
  connect(selectionModel(), &QItemSelectionModel::currentRowChanged, this,
          [this](const QModelIndex& current) {
            if (current.isValid()) Q_EMIT picked(pick_at(current));
          });
  connect(this, &QTableView::activated, this,
          [this](const QModelIndex& index) { Q_EMIT opened(pick_at(index)); });
}

Pick KernelTable::pick_at(const QModelIndex& index) const {
  const capture::Index launch = index.siblingAtColumn(0).data(kLaunchRole).toUInt();
  return launch == capture::kNone ? Pick{} : Pick{Pick::Kind::Launch, launch};
}

void KernelTable::show_capture(const capture::CapturePtr& capture, capture::Span within,
                               const capture::CapturePtr& other) {
  link_.run(
      this, {"capture.kernels", {}, true},
      [capture, within, other](Session&, const Progress&) {
        if (other != nullptr) return capture::compare_captures(*capture, *other);
        std::vector<capture::KernelChange> changes;
        for (const capture::KernelTotal& total : capture::kernel_totals(*capture, within))
          changes.push_back({total});
        return changes;
      },
      [this, compared = other != nullptr](const std::vector<capture::KernelChange>& changes) {
        const QStringList titles =
            compared
                ? QStringList{tr("Kernel"),           tr("Speed-up"), tr("Device time"),  tr("Other's time"),
                              tr("Outputs"),          tr("Mean"),     tr("Other's mean"), tr("Launches"),
                              tr("Other's launches"), QString()}
                : QStringList{tr("Kernel"),   tr("Launches"), tr("Device time"), tr("Mean"),
                              tr("Shortest"), tr("Longest"),  tr("Share"),       QString()};
        model_->setRowCount(0);
        model_->setColumnCount(static_cast<int>(titles.size()));
        model_->setHorizontalHeaderLabels(titles);
        for (int column = 0; column < titles.size(); ++column)
          model_->horizontalHeaderItem(column)->setTextAlignment(
              Qt::AlignVCenter |
              (column == 0 || titles[column] == tr("Outputs") ? Qt::AlignLeft : Qt::AlignRight));
        double all_ns = 0;
        for (const capture::KernelChange& change : changes) all_ns += change.own.device_ns;
        for (const capture::KernelChange& change : changes)
          model_->appendRow(row_of(change, compared, all_ns));
        model_->sort(horizontalHeader()->sortIndicatorSection(), horizontalHeader()->sortIndicatorOrder());
        fit_columns(*this);
        if (compared) selectRow(0);
      });
}

}  // namespace clscope
