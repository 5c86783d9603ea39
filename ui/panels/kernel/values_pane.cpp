#include "ui/panels/kernel/values_pane.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QComboBox>
#include <QFileDialog>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollBar>
#include <QSpinBox>
#include <QStackedWidget>
#include <QTableView>
#include <cmath>
#include <span>

#include "engine/workbench/results/array_export.h"
#include "ui/engine_link.h"
#include "ui/models/array_model.h"
#include "ui/panels/kernel/result_charts.h"
#include "ui/widgets/chart_view.h"
#include "ui/widgets/copy_action.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

enum View : std::uint8_t { kTable, kChart, kHeatMap };

QString description_of(const NamedArray& array) {
  const DataArray& data = array.data;
  ClNumber least = INFINITY;
  ClNumber most = -INFINITY;
  std::size_t not_finite = 0;
  std::size_t first_not_finite = 0;
  for (std::size_t index = 0, numbers = data.numbers(); index < numbers; ++index) {
    const ClNumber value = data.number(index);
    if (std::isfinite(value)) {
      least = std::min(least, value);
      most = std::max(most, value);
    } else if (not_finite++ == 0) {
      first_not_finite = index;
    }
  }
  QString text =
      QObject::tr("%1: %2 × %3").arg(to_qt(array.name), count_text(data.elements()), to_qt(data.type.name()));
  const QString low = to_qt(number_text(data.type.scalar, least));
  if (least < most)
    text += QObject::tr(", from %1 to %2").arg(low, to_qt(number_text(data.type.scalar, most)));
  if (least == most && not_finite == 0) text += QObject::tr(", all %1").arg(low);
  if (not_finite > 0)
    text += QObject::tr("; %1 NaN or infinite, first at %2")
                .arg(count_text(not_finite), to_qt(data.place(first_not_finite)));
  return array.unchanged ? text + QObject::tr("; the kernel changed nothing") : text;
}

void name_control(QWidget* control, const QString& name, const QString& tip) {
  control->setAccessibleName(name);
  control->setToolTip(tip);
}

}  // namespace

ValuesPane::ValuesPane(EngineLink& link, QWidget* parent)
    : QWidget(parent),
      link_(link),
      model_(new ArrayModel(this)),
      table_(new QTableView),
      chart_(new ChartView),
      views_(new QStackedWidget),
      arrays_(new QComboBox),
      view_choice_(new QComboBox),
      lanes_(new QComboBox),
      width_(new QSpinBox),
      index_(new QLineEdit),
      export_(new QPushButton(tr("Export…"))),
      summary_(theme::caption()) {
  make_table();
  chart_->setAccessibleName(tr("Chart of the buffer"));
  connect(chart_, &ChartView::export_failed, this, &ValuesPane::export_failed);
  views_->addWidget(table_);
  views_->addWidget(chart_);
  auto* layout = new QVBoxLayout(this);
  layout->addLayout(make_choices());
  layout->addWidget(views_, 1);
  layout->addLayout(make_footer());
  show_result({});
}

QLayout* ValuesPane::make_choices() {
  name_control(arrays_, tr("Buffer"), tr("The buffer to show and export"));
  name_control(view_choice_, tr("View"), tr("How to show the buffer"));
  name_control(lanes_, tr("Lane"), tr("The component of each vector to show"));
  name_control(width_, tr("Row length"), tr("Elements to a row of the heat map"));
  name_control(index_, tr("Go to index"), tr("Type an element's index and press Enter"));
  arrays_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  view_choice_->addItems({tr("Table"), tr("Chart"), tr("Heat map")});
  width_->setRange(1, 1 << 24);
  width_->setSuffix(tr(" wide"));
  width_->setKeyboardTracking(false);
  index_->setPlaceholderText(tr("Go to index"));
  index_->setMaximumWidth(110);
  connect(arrays_, &QComboBox::activated, this, &ValuesPane::choose_array);
  connect(view_choice_, &QComboBox::currentIndexChanged, this, &ValuesPane::refresh);
  connect(lanes_, &QComboBox::activated, this, &ValuesPane::refresh);
  connect(width_, &QSpinBox::valueChanged, this, &ValuesPane::refresh);
  connect(index_, &QLineEdit::returnPressed, this,
          [this] { go_to(index_->text().remove(',').toULongLong(), 0); });
  auto* row = new QHBoxLayout;
  row->addWidget(arrays_, 1);
  for (QWidget* control : std::initializer_list<QWidget*>{view_choice_, lanes_, width_, index_})
    row->addWidget(control);
  return row;
}

QLayout* ValuesPane::make_footer() {
  export_->setToolTip(tr("Save the buffer as CSV, NumPy or raw bytes"));
  connect(export_, &QPushButton::clicked, this, &ValuesPane::ask_to_export);
  auto* row = new QHBoxLayout;
  row->addWidget(summary_, 1);
  row->addWidget(export_, 0, Qt::AlignTop);
  return row;
}

void ValuesPane::make_table() {
  table_->setModel(model_);
  table_->setAccessibleName(tr("Values of the buffers"));
  table_->setTabKeyNavigation(false);
  table_->setSelectionMode(QAbstractItemView::ContiguousSelection);
  table_->setWordWrap(false);
  table_->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
  table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
  table_->verticalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
  table_->horizontalHeader()->setHighlightSections(false);
  offer_copy(table_, [this] { copy(); });
  EmptyState::over(table_, tr("No values yet"), tr("Press Run to see the kernel's buffers."));
}

void ValuesPane::show_result(std::shared_ptr<const RunResult> result,
                             std::shared_ptr<const Comparison> comparison) {
  const QString chosen = arrays_->currentText();
  const int place = table_->verticalScrollBar()->value();
  result_ = std::move(result);
  comparison_ = std::move(comparison);
  arrays_->clear();
  arrays_->addItem(tr("All buffers"));
  for (const NamedArray& array : result_ ? std::span(result_->arrays) : std::span<const NamedArray>()) {
    arrays_->addItem(to_qt(array.name));
  }
  arrays_->setCurrentIndex(std::max(arrays_->findText(chosen), 0));
  for (QWidget* control : std::initializer_list<QWidget*>{arrays_, view_choice_, index_, export_})
    control->setEnabled(current() != nullptr);
  choose_array();
  table_->doItemsLayout();
  table_->verticalScrollBar()->setValue(place);
}

const NamedArray* ValuesPane::current() const {
  if (!result_ || result_->arrays.empty()) return nullptr;
  if (arrays_->currentIndex() > 0) return &result_->arrays.at(arrays_->currentIndex() - 1);
  const auto output = std::ranges::find(result_->arrays, true, &NamedArray::output);
  return output == result_->arrays.end() ? &result_->arrays.front() : &*output;
}

void ValuesPane::choose_array() {
  const int lane = lanes_->currentIndex();
  lanes_->clear();
  if (const NamedArray* array = current()) {
    const DataArray& data = array->data;
    for (std::size_t each = 0; each < std::min<std::size_t>(data.type.lanes, 256); ++each)
      lanes_->addItem(to_qt(data.lane_name(each)));
    lanes_->setCurrentIndex(std::clamp(lane, 0, lanes_->count() - 1));
    const Extent& global = result_->sizes.global;
    std::size_t width = global.size() > 1 && volume(global) == data.elements() ? global[0] : data.width;
    if (data.width > 0) width = data.width;
    if (width == 0) width = std::llround(std::ceil(std::sqrt(data.elements())));
    const QSignalBlocker quiet(width_);
    width_->setValue(static_cast<int>(width));
  }
  refresh();
  describe();
}

void ValuesPane::refresh() {
  const NamedArray* array = current();
  const int view = array != nullptr ? view_choice_->currentIndex() : kTable;
  views_->setCurrentIndex(view == kTable ? 0 : 1);
  // A chart is of one buffer.
  arrays_->setItemText(0, view == kTable ? tr("All buffers") : tr("First output"));
  index_->setVisible(view == kTable);
  width_->setVisible(view == kHeatMap);
  lanes_->setVisible(view == kHeatMap && lanes_->count() > 1);
  const int chosen = arrays_->currentIndex();
  model_->show(result_, comparison_, chosen > 0 ? std::optional<std::size_t>(chosen - 1) : std::nullopt);
  table_->horizontalHeader()->setDefaultSectionSize(
      fontMetrics().horizontalAdvance(QString(std::max(model_->widest_cell(), 4) + 2, '0')));
  if (view == kTable) return;
  link_.run(
      this, {.tag = "kernel chart", .aside = true},
      [kept = result_, array, view, width = width_->value(), lane = lanes_->currentIndex()](Session&,
                                                                                            const Progress&) {
        return view == kChart ? line_chart(*array) : heat_map_chart(*array, width, lane);
      },
      [this](Chart chart) { chart_->set_chart(std::move(chart)); });
}

void ValuesPane::describe() {
  const QString tag = "kernel summary";
  const NamedArray* array = current();
  if (array == nullptr) {
    link_.discard(tag);
    summary_->setText(result_ ? tr("The kernel has no buffer.") : QString());
    return;
  }
  link_.run(
      this, {.tag = tag, .aside = true},
      [kept = result_, array](Session&, const Progress&) { return description_of(*array); },
      [this](const QString& text) {
        const bool partial = model_->all_rows() > ArrayModel::kMostRows;
        summary_->setText(partial ? tr("%1. The table holds %2 at a time: go to an index for more.")
                                        .arg(text, count_text(ArrayModel::kMostRows, "row"))
                                  : text);
      });
}

void ValuesPane::show_number(const QString& array, std::size_t index) {
  arrays_->setCurrentText(array);
  view_choice_->setCurrentIndex(kTable);
  choose_array();
  if (const NamedArray* shown = current())
    go_to(index / shown->data.type.lanes, index % shown->data.type.lanes);
}

void ValuesPane::go_to(std::size_t element, std::size_t lane) {
  const QModelIndex cell = model_->reach(element, lane);
  table_->doItemsLayout();
  table_->setCurrentIndex(cell);
  table_->scrollTo(cell, QAbstractItemView::PositionAtCenter);
}

void ValuesPane::copy() const {
  QString text;
  for (const QItemSelectionRange& range : table_->selectionModel()->selection()) {
    for (int row = range.top(); row <= range.bottom(); ++row) {
      for (int column = range.left(); column <= range.right(); ++column) {
        text += model_->index(row, column).data().toString() + (column < range.right() ? '\t' : '\n');
      }
    }
  }
  QApplication::clipboard()->setText(text.chopped(text.isEmpty() ? 0 : 1));
}

void ValuesPane::ask_to_export() {
  const QString name = to_qt(current()->name);
  QString filter;
  QString path = QFileDialog::getSaveFileName(this, tr("Export %1").arg(name), name + ".csv",
                                              tr("CSV (*.csv);;NumPy (*.npy);;Raw bytes (*.bin)"), &filter);
  if (path.isEmpty()) return;
  if (QFileInfo(path).suffix().isEmpty()) path += filter.section('*', 1).chopped(1);
  export_to(path);
}

void ValuesPane::export_to(const QString& path) {
  const NamedArray* array = current();
  if (array == nullptr) return;
  link_.run(
      this, {.title = tr("Exporting %1").arg(to_qt(array->name)), .aside = true},
      [kept = result_, array, file = path.toStdString()](Session&, const Progress& progress) {
        export_array(*array, file, progress);
      },
      [this, path] { Q_EMIT exported(path); },
      [this](const Failure& failure) {
        if (!failure.cancelled) Q_EMIT export_failed(failure.message);
      });
}

}  // namespace clscope
