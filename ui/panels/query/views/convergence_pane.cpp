#include "ui/panels/query/views/convergence_pane.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLabel>

#include "ui/panels/query/charts/query_charts.h"
#include "ui/panels/query/state/studies.h"
#include "ui/panels/query/views/waiting_text.h"
#include "ui/widgets/chart_view.h"
#include "ui/widgets/theme.h"

namespace clscope {

ConvergencePane::ConvergencePane(const Exploration& exploration, const Studies& studies, QWidget* parent)
    : QWidget(parent),
      exploration_(exploration),
      studies_(studies),
      measure_(new QComboBox),
      view_(new ChartView) {
  view_->setObjectName("convergence");
  measure_->setObjectName("measure");
  measure_->setAccessibleName(tr("The value whose bounds are plotted"));
  measure_->setToolTip(measure_->accessibleName());
  measure_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  measure_->setMinimumContentsLength(20);
  auto* log = new QCheckBox(tr("Log"));
  log->setAccessibleName(tr("Log scale"));
  log->setToolTip(tr("Log scale: shows small values beside large ones"));

  auto* controls = new QHBoxLayout;
  controls->setContentsMargins(theme::kSpacing, theme::kSpacing, theme::kSpacing, 0);
  controls->addWidget(measure_);
  controls->addWidget(theme::caption(tr("The exact answer always lies in the band")), 1);
  controls->addWidget(log);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addLayout(controls);
  layout->addWidget(view_, 1);

  connect(log, &QCheckBox::clicked, view_, &ChartView::set_log_scale);
  connect(view_, &ChartView::log_scale_changed, log, &QCheckBox::setChecked);
  connect(measure_, &QComboBox::textActivated, this, [this](const QString& name) {
    chosen_ = name;
    refresh();
  });
  connect(&studies, &Studies::changed, this, &ConvergencePane::refresh);
}

void ConvergencePane::refresh() {
  if (exploration_.question().view != QueryView::Convergence) return;
  const auto& estimate = exploration_.findings().estimate;
  const std::vector<Bounds>& steps = studies_.convergence();
  measure_->setEnabled(estimate && !steps.empty());
  if (!measure_->isEnabled()) {
    view_->set_chart(
        {.empty_text = studies_.problem().isEmpty() ? waiting_text(exploration_) : studies_.problem()});
    return;
  }
  const std::vector<Measure> measures = measures_of(steps.back());
  QStringList names;
  for (const Measure& measure : measures) names << measure.name;
  if (std::exchange(names_, names) != names) {
    measure_->clear();
    measure_->addItems(names);
  }
  const qsizetype place = std::max<qsizetype>(0, names.indexOf(chosen_));
  measure_->setCurrentIndex(static_cast<int>(place));
  view_->set_chart(convergence_chart(steps, measures[place]));
}

}  // namespace clscope
