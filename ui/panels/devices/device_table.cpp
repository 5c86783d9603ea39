#include "ui/panels/devices/device_table.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QKeyEvent>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QSortFilterProxyModel>
#include <algorithm>

#include "ui/device_choice.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {

DeviceTable::DeviceTable(DeviceChoice& choice)
    : choice_(choice), model_(new DeviceTableModel(this)), sorted_(new QSortFilterProxyModel(this)) {
  sorted_->setSourceModel(model_);
  sorted_->setSortRole(DeviceTableModel::kSortRole);
  setModel(sorted_);
  setAccessibleName(tr("Devices"));
  setSelectionBehavior(SelectRows);
  setSelectionMode(ExtendedSelection);
  setTabKeyNavigation(false);
  setShowGrid(false);
  setWordWrap(false);
  setHorizontalScrollMode(ScrollPerPixel);
  verticalHeader()->hide();
  verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
  horizontalHeader()->setHighlightSections(false);
  horizontalHeader()->setStretchLastSection(true);

  horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
  setSortingEnabled(true);

  connect(horizontalHeader(), &QHeaderView::sectionClicked, this, &DeviceTable::sorted_by_column);
  connect(horizontalScrollBar(), &QScrollBar::rangeChanged, this, &QWidget::updateGeometry);
  connect(model_, &DeviceTableModel::active_requested, &choice_, &DeviceChoice::choose);
  connect(&choice_, &DeviceChoice::active_changed, this, &DeviceTable::show_active);
  connect(this, &QTableView::doubleClicked, this, [this](const QModelIndex& index) {
    if (index.column() != DeviceTableModel::Use) use_selected();
  });
  // A look at a device must not undo several ticks, nor send queries to a simulator.
  connect(this, &QTableView::clicked, this, [this](const QModelIndex& index) {
    if (index.column() != DeviceTableModel::Use && wanted_.size() <= 1 && choice_.active().size() <= 1 &&
        device_at(index.row()).info.type != DeviceType::Simulator) {
      use_selected();
    }
  });
  connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
    if (rearranging_) return;
    wanted_.clear();
    for (const ReportedDevice& device : selected_devices()) wanted_.append(to_qt(device.info.id));
    Q_EMIT selection_changed();
  });
  show_active();
}

void DeviceTable::set_devices(std::vector<ReportedDevice> devices) {
  rearrange([&] { model_->set_devices(std::move(devices)); });
  // Names are never cut: the table scrolls instead. The active device's is bold.
  const QFontMetrics bold(theme::heading_font());
  for (int column = 0; column < DeviceTableModel::ColumnCount; ++column) {
    const QFontMetrics letters = column == DeviceTableModel::Name ? bold : fontMetrics();
    int widest = 0;
    for (int row = 0; row < model_->rowCount(); ++row)
      widest = std::max(widest, letters.horizontalAdvance(model_->index(row, column).data().toString()));
    const QString title = model_->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString();
    setColumnHidden(column,
                    widest == 0 && (column == DeviceTableModel::Fits || column == DeviceTableModel::Cuda));
    if (column == DeviceTableModel::Use) widest += fontMetrics().height() + 8;
    setColumnWidth(column, std::max(widest + 18, fontMetrics().horizontalAdvance(title) + 26));
  }
  updateGeometry();
}

void DeviceTable::set_rank_mode(RankMode mode) {
  rearrange([&] {
    sortByColumn(-1, Qt::AscendingOrder);
    model_->set_rank_mode(mode);
  });
}

void DeviceTable::select_devices(const QStringList& ids) {
  rearrange([&] { wanted_ = ids; });
  scrollTo(currentIndex());
}

void DeviceTable::show_active() {
  QStringList ids;
  for (const DeviceInfo& device : choice_.active()) ids.append(to_qt(device.id));
  model_->set_active(ids);
  if (wanted_.isEmpty()) rearrange([] {});
}

void DeviceTable::rearrange(const std::function<void()>& change) {
  const QScopedValueRollback guard(rearranging_, true);
  change();
  const auto rows_of = [this](const QStringList& ids) {
    QItemSelection rows;
    for (int row = 0; row < sorted_->rowCount(); ++row) {
      if (ids.contains(to_qt(device_at(row).info.id)))
        rows.select(sorted_->index(row, 0), sorted_->index(row, 0));
    }
    return rows;
  };
  QItemSelection rows = rows_of(wanted_);
  if (rows.isEmpty() && !choice_.active().empty()) rows = rows_of({to_qt(choice_.active().front().id)});
  if (rows.isEmpty() && sorted_->rowCount() > 0) rows.select(sorted_->index(0, 0), sorted_->index(0, 0));
  selectionModel()->select(rows, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
  if (!rows.isEmpty())
    selectionModel()->setCurrentIndex(rows.first().topLeft(), QItemSelectionModel::NoUpdate);
  Q_EMIT selection_changed();
}

const ReportedDevice& DeviceTable::device_at(int row) const {
  return model_->device(sorted_->mapToSource(sorted_->index(row, 0)).row());
}

std::vector<ReportedDevice> DeviceTable::selected_devices() const {
  std::vector<ReportedDevice> devices;
  for (int row = 0; row < sorted_->rowCount(); ++row) {
    if (selectionModel()->isRowSelected(row)) devices.push_back(device_at(row));
  }
  return devices;
}

void DeviceTable::use_selected() {
  QStringList ids;
  for (const ReportedDevice& device : selected_devices()) {
    if (device.info.usable()) ids.append(to_qt(device.info.id));
  }
  if (!ids.isEmpty()) choice_.choose(ids);
}

void DeviceTable::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
    use_selected();
  } else if (event->key() == Qt::Key_Space && event->modifiers() == Qt::NoModifier) {
    const QModelIndex tick = currentIndex().siblingAtColumn(DeviceTableModel::Use);
    sorted_->setData(tick, tick.data(Qt::CheckStateRole).toInt() == Qt::Checked ? Qt::Unchecked : Qt::Checked,
                     Qt::CheckStateRole);
  } else if (event->matches(QKeySequence::Copy)) {
    QString text;
    for (int row = 0; row < sorted_->rowCount(); ++row) {
      QStringList cells;
      for (int column = DeviceTableModel::Name; column < DeviceTableModel::ColumnCount; ++column) {
        if (!isColumnHidden(column)) cells.append(sorted_->index(row, column).data().toString());
      }
      if (selectionModel()->isRowSelected(row)) text += cells.join('\t').trimmed() + '\n';
    }
    QApplication::clipboard()->setText(text);
  } else {
    QTableView::keyPressEvent(event);
  }
}

int DeviceTable::height_of_rows(int rows) const {
  return horizontalHeader()->sizeHint().height() + rows * verticalHeader()->defaultSectionSize() +
         (horizontalScrollBar()->maximum() > 0 ? horizontalScrollBar()->sizeHint().height() : 0) +
         2 * frameWidth();
}

QSize DeviceTable::sizeHint() const {
  const int rows = sorted_->rowCount();
  return {QTableView::sizeHint().width(), height_of_rows(rows == 0 ? 5 : std::clamp(rows, 2, 6))};
}

QSize DeviceTable::minimumSizeHint() const {
  return {QTableView::minimumSizeHint().width(), height_of_rows(2)};
}

}  // namespace clscope
