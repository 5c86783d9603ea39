#include "ui/panels/query/views/chart_pane.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QToolButton>
#include <algorithm>

#include <QLineEdit>
#include "ui/models/value_text.h"
#include "ui/panels/query/charts/query_charts.h"
#include "ui/panels/query/views/histogram_view.h"
#include "ui/panels/query/views/waiting_text.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

QComboBox* column_box(const char* name, const QString& purpose) {
  auto* box = new QComboBox;
  box->setObjectName(name);
  box->setAccessibleName(purpose);
  box->setToolTip(purpose);
  box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  box->setMinimumContentsLength(5);
  box->setMaximumWidth(180);
  return box;
}

QToolButton* flat_button(const QString& text, const QString& purpose) {
  auto* button = new QToolButton;
  button->setText(text);
  button->setToolTip(purpose);
  button->setAutoRaise(true);
  return button;
}

void offer(QComboBox& box, QLabel& label, const std::vector<std::string>& options,
           const std::string& chosen) {
  QStringList names;
  for (const std::string& option : options) names << to_qt(option);
  if (box.property("names").toStringList() != names) {
    box.setProperty("names", names);
    box.clear();
    box.addItems(names);
  }
  box.setCurrentIndex(static_cast<int>(names.indexOf(to_qt(chosen))));
  box.setVisible(!options.empty());
  label.setVisible(!options.empty());
}

}  // namespace

ChartPane::ChartPane(Exploration& exploration, QWidget* parent)
    : QWidget(parent),
      exploration_(exploration),
      view_(new HistogramView(exploration)),
      kind_(new QComboBox),
      x_(column_box("chart_x", tr("The column along the bottom"))),
      y_(column_box("chart_y", tr("The column up the side"))),
      width_(column_box("bin_width", tr("The width of the bins. Pick or type one, such as 5 or 1 month."))),
      width_label_(new QLabel(tr("Width"))),
      x_label_(new QLabel(tr("x"))),
      y_label_(new QLabel(tr("y"))),
      hint_(theme::caption(tr("Drag to filter"))),
      zoom_in_(flat_button(tr("Zoom in"), tr("Finer bins for the picked range, or for where most rows lie"))),
      zoom_out_(flat_button(tr("Zoom out"), tr("Show everything again (double click)"))),
      log_(new QCheckBox(tr("Log"))) {
  view_->setObjectName("chart");
  kind_->setObjectName("chart_kind");
  kind_->addItems(
      {tr("Automatic"), tr("Histogram"), tr("Bars"), tr("Line"), tr("Scatter"), tr("Density map")});
  kind_->setAccessibleName(tr("Kind of chart"));
  kind_->setToolTip(tr("The kind of chart. Automatic chooses it from the result."));
  width_->setEditable(true);
  width_->setInsertPolicy(QComboBox::NoInsert);
  width_->setCompleter(nullptr);
  log_->setAccessibleName(tr("Log scale"));
  log_->setToolTip(tr("Log scale: shows small values beside large ones"));
  hint_->setWordWrap(false);
  hint_->setToolTip(
      tr("Drag to pick a range, or click a bar. Click outside the range to clear it.\n"
         "Shift with a drag zooms, and a double click zooms out."));

  auto* controls = new QHBoxLayout;
  controls->setContentsMargins(theme::kSpacing, theme::kSpacing, theme::kSpacing, 0);
  controls->addWidget(kind_);
  controls->addWidget(x_label_);
  controls->addWidget(x_, 1);
  controls->addWidget(y_label_);
  controls->addWidget(y_, 1);
  controls->addWidget(width_label_);
  controls->addWidget(width_);
  controls->addWidget(hint_);
  controls->addStretch();
  controls->addWidget(zoom_out_);
  controls->addWidget(zoom_in_);
  controls->addWidget(log_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addLayout(controls);
  layout->addWidget(view_, 1);

  connect(kind_, &QComboBox::activated, this, [this] { choose(true); });
  for (const QComboBox* box : {x_, y_}) connect(box, &QComboBox::activated, this, [this] { choose(false); });
  connect(width_, &QComboBox::activated, this, &ChartPane::choose_width);
  connect(width_->lineEdit(), &QLineEdit::returnPressed, this, &ChartPane::choose_width);
  zoom_in_->setObjectName("zoom_in");
  zoom_out_->setObjectName("zoom_out");
  connect(zoom_in_, &QToolButton::clicked, view_, &HistogramView::zoom_in);
  connect(zoom_out_, &QToolButton::clicked, view_, &ChartView::reset_zoom);
  connect(view_, &ChartView::zoom_changed, this, [this] { zoom_out_->setVisible(view_->zoomed()); });
  connect(log_, &QCheckBox::clicked, view_, &ChartView::set_log_scale);
  connect(view_, &ChartView::log_scale_changed, log_, &QCheckBox::setChecked);
  connect(&exploration, &Exploration::findings_changed, this, &ChartPane::refresh);
  refresh();
}

ChartView& ChartPane::view() const { return *view_; }

void ChartPane::resizeEvent(QResizeEvent* event) {
  QWidget::resizeEvent(event);
  place_hint();
}

// The hint gives way to the controls.
void ChartPane::place_hint() {
  QLayout& controls = *layout()->itemAt(0)->layout();
  controls.invalidate();
  const int more = hint_->isHidden() ? hint_->sizeHint().width() + controls.spacing() : 0;
  hint_->setVisible(wants_hint_ && controls.sizeHint().width() + more <= width());
}

void ChartPane::choose(bool kind_changed) {
  ChartChoice choice{static_cast<ChartKind>(kind_->currentIndex())};
  if (!kind_changed) {
    choice.x = x_->currentText().toStdString();
    choice.y = y_->currentText().toStdString();
  }
  exploration_.set_chart(choice);
}

void ChartPane::choose_width() {
  const auto& pictures = exploration_.findings().pictures;
  if (!pictures) return;
  BinChoice bins = exploration_.bins(pictures->chart.choice.x);
  const QString width = width_->currentText().trimmed();
  bins.width = width == width_->itemText(0) ? "" : width.toStdString();
  exploration_.set_bins(pictures->chart.choice.x, bins);
}

// The box stays where a width was refused, so that it can be put right.
void ChartPane::offer_widths(const Pictures& pictures) {
  const Histogram none;
  const Histogram& histogram = pictures.histogram ? pictures.histogram->histogram : none;
  const std::string chosen = pictures.chart.choice.kind == ChartKind::Histogram
                                 ? exploration_.bins(pictures.chart.choice.x).width
                                 : "";
  std::vector<std::string> widths = histogram.widths;
  if (!widths.empty() || !chosen.empty()) widths.insert(widths.begin(), tr("Automatic").toStdString());
  offer(*width_, *width_label_, widths, histogram.width);
  width_->setEditText(to_qt(pictures.histogram ? histogram.width : chosen));
}

void ChartPane::refresh() {
  const Findings& findings = exploration_.findings();
  if (exploration_.question().view != QueryView::Chart) return;
  kind_->setCurrentIndex(static_cast<int>(exploration_.question().chart.kind));
  const Pictures nothing;
  const Pictures& pictures = findings.pictures ? *findings.pictures : nothing;
  const ChartChoice& choice = pictures.chart.choice;
  offer(*x_, *x_label_, pictures.chart.x_options, choice.x);
  offer(*y_, *y_label_, pictures.chart.y_options, choice.y);
  offer_widths(pictures);
  const bool has_scale = pictures.histogram && pictures.histogram->histogram.type != Type::Text;
  const bool zoomed = pictures.density ? pictures.density->x.outside || pictures.density->y.outside
                                       : has_scale && pictures.histogram->histogram.outside;
  wants_hint_ = pictures.histogram && !zoomed && findings.estimate;
  const bool zoomed_out = pictures.density && !zoomed && exploration_.question().density_zoom;
  zoom_in_->setVisible(has_scale || zoomed_out);

  const bool binned = choice.kind == ChartKind::Histogram || choice.kind == ChartKind::Density;
  if (pictures.histogram) {
    view_->show_histogram(*pictures.histogram, false);
  } else if (pictures.density) {
    view_->show_density(*pictures.density);
  } else if (!pictures.problem.empty()) {
    view_->show_other({.empty_text = to_qt(pictures.problem)});
  } else if (findings.pictures && !binned) {
    view_->show_other(rows_chart(findings));
  } else if (binned && choice.x.empty()) {
    view_->show_other({.empty_text = tr("The query's first table has no column for this chart.")});
  } else {
    view_->show_other({.empty_text = waiting_text(exploration_)});
  }
  zoom_out_->setVisible(zoomed || view_->zoomed());
  place_hint();
  log_->setChecked(view_->log_scale());
}

}  // namespace clscope
