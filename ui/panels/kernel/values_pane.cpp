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

#include "engine/export/csv_export.h"
#include "engine/system/files/paths.h"
#include "engine/workbench/arguments/struct_text.h"
#include "engine/workbench/results/array_export.h"
#include "ui/engine_link.h"
#include "ui/models/array_model.h"
#include "ui/panels/kernel/picture_view.h"
#include "ui/panels/kernel/result_charts.h"
#include "ui/widgets/chart_view.h"
#include "ui/widgets/copy_action.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr const char* kDrawTag = "kernel chart";

enum View : std::uint8_t { kTable, kChart, kHeatMap, kPicture, kDifference };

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
  const auto [width, height, depth] = data.image ? image_size(data) : std::array<std::size_t, 3>{};
  QString text = data.image
                     ? QObject::tr("%1: %2 of %3")
                           .arg(to_qt(array.name),
                                to_qt(extent_text(
                                    depth > 1 ? Extent{width, height, depth} : Extent{width, height}, " × ")),
                                to_qt(data.image->format.name()))
                     : QObject::tr("%1: %2 × %3")
                           .arg(to_qt(array.name), count_text(data.elements()), to_qt(data.type.name()));
  const QString low = data.type.raw ? QString() : to_qt(number_text(data.type.scalar, least));
  if (least < most && !data.type.raw)
    text += QObject::tr(", from %1 to %2").arg(low, to_qt(number_text(data.type.scalar, most)));
  if (least == most && not_finite == 0 && !data.type.raw) text += QObject::tr(", all %1").arg(low);
  if (not_finite > 0)
    text += QObject::tr("; %1 NaN or infinite, first at %2")
                .arg(count_text(not_finite), to_qt(data.place(first_not_finite)));
  return array.unchanged ? text + QObject::tr("; the run left it unchanged") : text;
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
      picture_(new PictureView),
      views_(new QStackedWidget),
      steps_(new QComboBox),
      arrays_(new QComboBox),
      view_choice_(new QComboBox),
      lanes_(new QComboBox),
      width_(new QSpinBox),
      index_(new QLineEdit),
      query_(new QPushButton(tr("Query"))),
      export_(new QPushButton(tr("Export…"))),
      summary_(theme::caption()) {
  make_table();
  chart_->setAccessibleName(tr("Chart of the buffer"));
  connect(chart_, &ChartView::export_failed, this, &ValuesPane::export_failed);
  views_->addWidget(table_);
  views_->addWidget(chart_);
  views_->addWidget(picture_);
  summary_->setAlignment(Qt::AlignTop);
  summary_->setAccessibleName(tr("About the buffer"));
  connect(picture_, &PictureView::pointed, this, &ValuesPane::show_pixel);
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
  name_control(width_, tr("Row length"), tr("Elements to a row"));
  name_control(index_, tr("Go to index"), tr("Type an element's index and press Enter"));
  arrays_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  view_choice_->addItems({tr("Table"), tr("Chart"), tr("Heat map"), tr("Picture"), tr("Difference")});
  name_control(steps_, tr("After step"), tr("The step after which the buffers are shown"));
  connect(steps_, &QComboBox::activated, this, &ValuesPane::choose_step);
  connect(view_choice_, &QComboBox::activated, this, [this] { view_was_chosen_ = true; });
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
  for (QWidget* control : std::initializer_list<QWidget*>{steps_, view_choice_, lanes_, width_, index_})
    row->addWidget(control);
  return row;
}

QLayout* ValuesPane::make_footer() {
  export_->setToolTip(tr("Save the buffer as CSV, NumPy, PNG, JSON or raw bytes"));
  connect(export_, &QPushButton::clicked, this, &ValuesPane::ask_to_export);
  name_control(query_, tr("Query the buffer"), tr("Open the buffer as a table on the Query page"));
  connect(query_, &QPushButton::clicked, this, &ValuesPane::save_table);
  auto* row = new QHBoxLayout;
  row->addWidget(summary_, 1);
  row->addWidget(query_, 0, Qt::AlignTop);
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
  const int steps_before_end = steps_->count() - 1 - steps_->currentIndex();
  result_ = std::move(result);
  comparison_ = std::move(comparison);
  arrays_->clear();
  arrays_->addItem(tr("All buffers"));
  steps_->clear();
  if (result_) {
    for (const NamedArray& array : result_->arrays) arrays_->addItem(to_qt(array.name));
    for (const StepResult& step : result_->steps) {
      if (!step.arrays.empty()) steps_->addItem(tr("After step %1").arg(steps_->count() + 1));
    }
  } else {
    view_was_chosen_ = false;
  }
  steps_->setVisible(steps_->count() > 1);
  steps_->setCurrentIndex(std::max(steps_->count() - 1 - steps_before_end, 0));
  arrays_->setCurrentIndex(std::max(arrays_->findText(chosen), 0));
  choose_step();
  table_->doItemsLayout();
  table_->verticalScrollBar()->setValue(place);
}

void ValuesPane::choose_step() {
  const bool is_last = steps_->currentIndex() + 1 >= steps_->count();
  shown_.reset();
  if (result_)
    shown_ = {result_, is_last ? &result_->arrays : &result_->steps.at(steps_->currentIndex()).arrays};
  shown_comparison_ = is_last ? comparison_ : nullptr;
  for (QWidget* control : std::initializer_list<QWidget*>{arrays_, view_choice_, index_, query_, export_})
    control->setEnabled(current() != nullptr);
  choose_array();
}

const NamedArray* ValuesPane::current() const {
  if (!shown_ || shown_->empty()) return nullptr;
  if (arrays_->currentIndex() > 0) return &shown_->at(arrays_->currentIndex() - 1);
  // In a pipeline the later buffers are the results.
  const NamedArray* best = &shown_->front();
  for (const NamedArray& array : *shown_) {
    if (array.changed() ? !best->changed() || result_->steps.size() > 1 : array.output && !best->output)
      best = &array;
  }
  return best;
}

void ValuesPane::choose_array() {
  const int lane = lanes_->currentIndex();
  lanes_->clear();
  if (const NamedArray* array = current()) {
    const DataArray& data = array->data;
    for (std::size_t each = 0; each < std::min<std::size_t>(data.type.lanes, 256); ++each)
      lanes_->addItem(to_qt(data.type.lane_name(each)));
    lanes_->setCurrentIndex(std::clamp(lane, 0, lanes_->count() - 1));
    const Extent& global = result_->steps.back().sizes.global;
    std::size_t width = global.size() > 1 && volume(global) == data.elements() ? global[0] : data.width;
    if (data.width > 0) width = data.width;
    if (width == 0) width = std::llround(std::ceil(std::sqrt(data.elements())));
    const QSignalBlocker quiet_width(width_);
    const QSignalBlocker quiet_view(view_choice_);
    width_->setValue(static_cast<int>(width));
    const int view = view_choice_->currentIndex();
    if (!view_was_chosen_ && (view == kTable || view == kPicture))
      view_choice_->setCurrentIndex(data.image && data.elements() > data.width ? kPicture : kTable);
  }
  refresh();
  describe();
}

void ValuesPane::refresh() {
  const NamedArray* array = current();
  const int view = array != nullptr ? view_choice_->currentIndex() : kTable;
  views_->setCurrentIndex(view == kTable ? 0 : view < kPicture ? 1 : 2);
  // A chart is of one buffer.
  arrays_->setItemText(0, view == kTable ? tr("All buffers") : tr("The output"));
  index_->setVisible(view == kTable);
  width_->setVisible(view == kHeatMap || (view >= kPicture && !array->data.image));
  lanes_->setVisible(view == kHeatMap && lanes_->count() > 1);
  const int chosen = arrays_->currentIndex();
  model_->show(shown_, shown_comparison_, chosen > 0 ? std::optional<std::size_t>(chosen - 1) : std::nullopt);
  table_->horizontalHeader()->setDefaultSectionSize(
      fontMetrics().horizontalAdvance(QString(std::max(model_->widest_cell(), 4) + 2, '0')));
  picture_note_.clear();
  show_summary();
  link_.discard(kDrawTag);
  if (view == kTable) return;
  if (view >= kPicture) return draw_picture(view == kDifference);
  link_.run(
      this, {.tag = kDrawTag, .aside = true},
      [kept = shown_, array, view, width = width_->value(), lane = lanes_->currentIndex()](Session&,
                                                                                           const Progress&) {
        return view == kChart ? line_chart(*array) : heat_map_chart(*array, width, lane);
      },
      [this](Chart chart) { chart_->set_chart(std::move(chart)); });
}

void ValuesPane::draw_picture(bool difference) {
  link_.run(
      this, {.tag = kDrawTag, .aside = true},
      [kept = shown_, comparison = shown_comparison_, array = current(), difference, width = width_->value()](
          Session&, const Progress&) -> ArrayPicture {
        if (!difference) return colour_picture(array->data, width);
        const ArrayComparison* compared = comparison ? comparison->array(array->name) : nullptr;
        if (compared != nullptr) return difference_picture(array->data, *compared, width);
        return {{}, tr("To see a difference, compare this buffer on the Compare or the History tab.")};
      },
      [this](const ArrayPicture& picture) {
        picture_->set_image(picture.image);
        picture_note_ = picture.note;
        show_summary();
      });
}

void ValuesPane::show_pixel(QPoint pixel) {
  const NamedArray* array = current();
  const std::size_t element = std::size_t{1} * pixel.y() * picture_->image().width() + pixel.x();
  if (array == nullptr || pixel.x() < 0 || element >= array->data.elements()) return show_summary();
  QString text = tr("%1 at (%2, %3): %4")
                     .arg(to_qt(array->name), QString::number(pixel.x()), QString::number(pixel.y()),
                          to_qt(element_json(array->data, element)));
  const ArrayComparison* compared = shown_comparison_ ? shown_comparison_->array(array->name) : nullptr;
  if (compared != nullptr && compared->expected.elements() == array->data.elements())
    text += tr(", expected %1").arg(to_qt(element_json(compared->expected, element)));
  summary_->setText(text);
}

void ValuesPane::show_summary() {
  QString text = description_;
  if (!picture_note_.isEmpty()) text += ". " + picture_note_;
  if (views_->currentWidget() == table_ && model_->all_rows() > ArrayModel::kMostRows)
    text += tr(". The table holds %1 at a time: go to an index for more.")
                .arg(count_text(ArrayModel::kMostRows, "row"));
  summary_->setText(text);
  // Room for a pixel's value, so that the picture does not move under the pointer.
  summary_->setMinimumHeight(views_->currentWidget() == picture_ ? 3 * summary_->fontMetrics().lineSpacing()
                                                                 : 0);
}

void ValuesPane::describe() {
  const QString tag = "kernel summary";
  const NamedArray* array = current();
  if (array == nullptr) {
    link_.discard(tag);
    description_ = result_ ? tr("The kernel has no buffer.") : QString();
    return show_summary();
  }
  const bool changed_nothing = std::ranges::none_of(*shown_, &NamedArray::changed);
  link_.run(
      this, {.tag = tag, .aside = true},
      [kept = shown_, array](Session&, const Progress&) { return description_of(*array); },
      [this, changed_nothing](const QString& text) {
        description_ = changed_nothing ? text + tr(". The kernel changed nothing") : text;
        show_summary();
      });
}

void ValuesPane::show_number(const QString& array, std::size_t index) {
  arrays_->setCurrentText(array);
  view_was_chosen_ = true;
  view_choice_->setCurrentIndex(kTable);
  steps_->setCurrentIndex(steps_->count() - 1);
  choose_step();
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
  QString path = QFileDialog::getSaveFileName(
      this, tr("Export %1").arg(name), name + ".csv",
      tr("CSV (*.csv);;NumPy (*.npy);;Picture (*.png);;JSON (*.json);;Raw bytes (*.bin)"), &filter);
  if (path.isEmpty()) return;
  if (QFileInfo(path).suffix().isEmpty()) path += filter.section('*', 1).chopped(1);
  export_to(path);
}

void ValuesPane::save_table() {
  const NamedArray* array = current();
  if (array == nullptr) return;
  link_.run(
      this, {.tag = "buffer table", .title = tr("Writing %1").arg(to_qt(array->name)), .aside = true},
      [array = *array](Session&, const Progress& progress) {
        const std::filesystem::path folder = state_folder() / "buffers";
        create_private_folder(folder);
        const std::filesystem::path file = folder / std::filesystem::path(array.name + ".csv").filename();
        export_array(array, file, progress);
        return to_qt(file.native());
      },
      [this](const QString& path) { Q_EMIT table_saved(path); });
}

void ValuesPane::export_to(const QString& path) {
  const NamedArray* array = current();
  if (array == nullptr) return;
  link_.run(
      this, {.title = tr("Exporting %1").arg(to_qt(array->name)), .aside = true},
      [shaped = *array, width = width_->value(), inputs = inputs_, file = path.toStdString()](
          Session&, const Progress& progress) mutable {
        refuse_to_replace_input(file, inputs);
        if (file.ends_with(".png") && shaped.data.elements() % width == 0) shaped.data.width = width;
        return to_qt(export_array(shaped, file, progress));
      },
      [this, path](const QString& warning) {
        Q_EMIT exported(warning.isEmpty() ? path : path + "; " + warning);
      },
      [this](const Failure& failure) {
        if (!failure.cancelled) Q_EMIT export_failed(failure.message);
      });
}

}  // namespace clscope
