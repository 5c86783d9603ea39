#include "ui/panels/devices/measurement_panel.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QTreeWidget>
#include <algorithm>

#include "engine/devices/measure/measure_device.h"
#include "ui/engine_link.h"
#include "ui/panels/devices/measurement_charts.h"
#include "ui/widgets/chart_view.h"
#include "ui/widgets/overhead_chart.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr const char* kJobTag = "measure devices";

struct Topic {
  const char* title;
  Quantity headline;
  Chart (*chart)(const std::vector<ReportedDevice>&);
};

// The row after these is the call overhead.
constexpr Topic kTopics[] = {
    {"Memory bandwidth", Quantity::Bandwidth, bandwidth_chart},
    {"Transfers", Quantity::ToDevice, transfer_chart},
    {"Arithmetic", Quantity::Fp32, arithmetic_chart},
    {"Launch latency", Quantity::Latency, latency_chart},
};
constexpr int kOverheadRow = std::size(kTopics);

bool can_measure(const ReportedDevice& device) { return device.info.usable(); }

}  // namespace

MeasurementPanel::MeasurementPanel(EngineLink& link)
    : link_(link),
      button_(new QPushButton),
      bar_(new QProgressBar),
      note_(theme::caption()),
      topics_(new QTreeWidget),
      chart_(new ChartView) {
  button_->setObjectName("measure");
  button_->setToolTip(tr("Runs test kernels on the selected devices for some seconds each"));
  bar_->setAccessibleName(tr("Progress of the measurements"));
  bar_->setTextVisible(false);
  chart_->setAccessibleName(tr("Chart of the measurement"));
  topics_->setAccessibleName(tr("Measurements"));
  topics_->setColumnCount(2);
  topics_->setHeaderHidden(true);
  topics_->setRootIsDecorated(false);
  topics_->setAllColumnsShowFocus(true);
  topics_->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
  for (const Topic& topic : kTopics) topics_->addTopLevelItem(new QTreeWidgetItem({topic.title}));
  topics_->addTopLevelItem(new QTreeWidgetItem({tr("Call overhead")}));
  for (int row = 0; row <= kOverheadRow; ++row) {
    topics_->topLevelItem(row)->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
    topics_->topLevelItem(row)->setSizeHint(1, {0, fontMetrics().height() + 8});
  }
  topics_->setCurrentItem(topics_->topLevelItem(0));

  auto* run_row = new QHBoxLayout;
  run_row->addWidget(button_);
  run_row->addWidget(bar_, 1);
  auto* side = new QWidget;
  side->setFixedWidth(fontMetrics().horizontalAdvance('n') * 36);
  auto* side_layout = new QVBoxLayout(side);
  side_layout->setContentsMargins({});
  side_layout->addLayout(run_row);
  side_layout->addWidget(topics_, 1);
  side_layout->addWidget(note_);
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(0, theme::kSpacing, 0, 0);
  layout->addWidget(side);
  layout->addWidget(chart_, 1);

  connect(topics_, &QTreeWidget::currentItemChanged, this, &MeasurementPanel::refresh);
  connect(
      topics_, &QTreeWidget::itemSelectionChanged, this,
      [this] {
        if (topics_->selectedItems().isEmpty()) topics_->currentItem()->setSelected(true);
      },
      Qt::QueuedConnection);
  connect(chart_, &ChartView::export_failed, this, &MeasurementPanel::failed);
  connect(button_, &QPushButton::clicked, this, [this] { running_ ? link_.cancel(kJobTag) : measure(); });
  end_run({});
}

void MeasurementPanel::show_devices(std::vector<ReportedDevice> devices) {
  devices_ = std::move(devices);
  refresh();
}

void MeasurementPanel::measure() {
  std::vector<ReportedDevice> devices;
  std::ranges::copy_if(devices_, std::back_inserter(devices), can_measure);
  if (running_ || devices.empty()) return;
  running_ = true;
  show_progress(tr("Starting"), 0);
  refresh();

  // The posted actions run only while this panel lives.
  const auto work = [this, devices, &link = link_](Session& session, const Progress& progress) {
    for (const ReportedDevice& device : devices) {
      const std::string id = device.info.id;
      const std::string whose = devices.size() > 1 ? device.info.name + ": " : "";
      const std::shared_ptr<Context> context = session.context_of(device.info);
      const auto on_step = [&](const Measurements& so_far, const std::string& next, double fraction) {
        link.post(progress, [this, id, so_far, stage = whose + next, fraction] {
          partial_[id] = so_far;
          show_progress(to_qt(stage), fraction);
          refresh();
        });
      };
      const Measurements figures =
          measure_device(session.cache(), *context, device.info, progress, {.on_step = on_step});
      on_step(figures, "Call overhead", 1);
      link.post(progress, [this, id, figures] { Q_EMIT measured(id, figures); });
      const Overhead overhead = measure_overhead(*context, session.cache(), progress);
      link.post(progress, [this, id, overhead] { overheads_[id] = overhead; });
    }
  };
  // On the worker, so that no query runs beside it and spoils the figures.
  link_.run(
      this, {kJobTag, tr("Measuring")}, work, [this] { end_run({}); },
      [this](const Failure& failure) {
        end_run(failure.cancelled ? tr("Cancelled. Earlier results are kept.") : QString());
        if (!failure.cancelled) Q_EMIT failed(tr("The measurement stopped: %1").arg(failure.message));
      });
}

void MeasurementPanel::show_progress(const QString& stage, double fraction) {
  button_->setText(tr("&Cancel"));
  bar_->show();
  bar_->setValue(static_cast<int>(100 * fraction));
  note_->setText(stage + "…");
}

void MeasurementPanel::end_run(const QString& note) {
  running_ = false;
  partial_.clear();
  button_->setText(tr("&Measure"));
  bar_->hide();
  note_->setText(note.isEmpty() ? tr("Medians. Bands and whiskers hold 80% of the samples.") : note);
  refresh();
}

std::vector<ReportedDevice> MeasurementPanel::with_partial_figures() const {
  std::vector<ReportedDevice> devices = devices_;
  for (ReportedDevice& device : devices) {
    if (partial_.contains(device.info.id)) device.measurements = partial_.at(device.info.id);
  }
  return devices;
}

void MeasurementPanel::refresh() {
  const std::vector<ReportedDevice> devices = with_partial_figures();
  const bool measurable = std::ranges::any_of(devices, can_measure);
  button_->setEnabled(running_ || measurable);

  for (int row = 0; row < kOverheadRow; ++row) {
    const Figure* figure =
        devices.size() == 1 ? headline(devices[0].measurements, kTopics[row].headline) : nullptr;
    topics_->topLevelItem(row)->setText(
        1, figure == nullptr ? QString() : to_qt(quantity_text(figure->quantity, figure->median)));
  }
  const auto first = std::ranges::find_if(devices, can_measure);
  const Overhead overhead = first != devices.end() && overheads_.contains(first->info.id)
                                ? overheads_.at(first->info.id)
                                : Overhead();
  const auto worst = std::ranges::max_element(overhead.cases, {}, &OverheadCase::ratio);
  topics_->topLevelItem(kOverheadRow)
      ->setText(1, overhead.cases.empty() ? QString() : tr("%1 × raw C").arg(worst->ratio(), 0, 'f', 2));

  const int row = std::max(topics_->currentIndex().row(), 0);
  Chart chart = row == kOverheadRow ? overhead_chart(overhead) : kTopics[row].chart(devices);
  if (running_) {
    chart.empty_text = tr("Measuring…");
  } else if (!measurable) {
    chart.empty_text =
        tr("Select a device of this machine to measure it. An imported one shows what its report holds.");
  } else if (row != kOverheadRow) {
    chart.empty_text = tr("Not measured yet. Press Measure; it takes about ten seconds.");
  }
  chart_->set_chart(std::move(chart));
}

}  // namespace clscope
