#include "ui/panels/kernel/history_pane.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTreeWidget>

#include "engine/workbench/results/launch_changes.h"
#include "ui/engine_link.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr std::size_t kMostRuns = 100;
constexpr std::uint64_t kMostKeptBytes = 512 << 20;
constexpr const char* kHistoryTag = "kernel history";

enum HistoryColumn : std::uint8_t { kNumber, kTime, kOutputs, kEdit };

QString speed_text(double earlier_ms, double later_ms) {
  const double ratio = std::max(earlier_ms, later_ms) / std::max(std::min(earlier_ms, later_ms), 1e-9);
  if (ratio < 1.05) return HistoryPane::tr("as fast as");
  return (later_ms < earlier_ms ? HistoryPane::tr("%1× as fast as") : HistoryPane::tr("%1× as slow as"))
      .arg(ratio, 0, 'f', ratio < 10 ? 2 : 0);
}

QString outputs_text(const Comparison& comparison) {
  if (comparison.arrays.empty()) return HistoryPane::tr("not compared");
  if (!comparison.matches()) return HistoryPane::tr("different");
  const bool equal =
      std::ranges::none_of(comparison.arrays, [](const auto& array) { return array.largest.has_value(); });
  return equal ? HistoryPane::tr("the same") : HistoryPane::tr("within tolerance");
}

}  // namespace

struct HistoryPane::Contrast {
  QString edit, outputs, verdict, details;
  std::shared_ptr<const Comparison> comparison;
};

HistoryPane::Contrast HistoryPane::contrast_of(const Run& earlier, const Run& later) {
  const auto comparison = std::make_shared<const Comparison>(
      compare_outputs(later.result->arrays, earlier.result->arrays, later.launch->tolerance,
                      "run " + std::to_string(earlier.number)));
  const LaunchChanges changes = changes_between(*earlier.launch, *later.launch);
  QStringList subjects;
  QStringList details;
  if (earlier.result->device != later.result->device) {
    subjects << tr("device");
    details << tr("device: %1 → %2").arg(to_qt(earlier.result->device), to_qt(later.result->device));
  }
  for (const std::string& subject : changes.subjects) subjects << to_qt(subject);
  for (const std::string& line : changes.lines) details << to_qt(line);
  if (details.isEmpty()) details << tr("Nothing in the launch was edited.");
  for (const ArrayComparison& array : comparison->arrays) details << to_qt(array.summary());
  for (const std::string& caveat : comparison->caveats) details << to_qt(caveat);
  const QString outputs = outputs_text(*comparison);
  QString verdict = tr("Run %1 is %2 run %3. Its outputs are %4.")
                        .arg(QString::number(later.number),
                             speed_text(earlier.result->kernel_ms(), later.result->kernel_ms()),
                             QString::number(earlier.number), outputs);
  if (!later.result->findings.empty()) verdict += tr(" It has a fault.");
  return {subjects.isEmpty() ? tr("none") : subjects.join(", "), outputs, verdict, details.join('\n'),
          comparison};
}

HistoryPane::HistoryPane(EngineLink& link, QWidget* parent)
    : QWidget(parent),
      link_(link),
      list_(new QTreeWidget),
      verdict_(theme::plain_label()),
      details_(new QPlainTextEdit),
      show_values_(new QPushButton(tr("Show values"))) {
  list_->setAccessibleName(tr("Runs"));
  list_->setToolTip(tr("Each run against the one before. Ctrl+click a second run to compare any two."));
  list_->setHeaderLabels({tr("Run"), tr("Time"), tr("Outputs"), tr("Edit")});
  list_->setRootIsDecorated(false);
  list_->setSelectionMode(QAbstractItemView::ExtendedSelection);
  list_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  EmptyState::over(list_, tr("No runs yet"), tr("Run, edit and run again to see what the edit did."));
  verdict_->setAccessibleName(tr("Verdict on the runs"));
  verdict_->setWordWrap(true);
  details_->setAccessibleName(tr("Changes between the runs"));
  details_->setReadOnly(true);
  details_->setFont(theme::fixed_font());
  show_values_->setToolTip(tr("Show the later run's buffers beside the earlier one's"));
  connect(list_, &QTreeWidget::itemSelectionChanged, this, &HistoryPane::show_selection);
  connect(show_values_, &QPushButton::clicked, this, [this] { Q_EMIT values_wanted(chosen_, comparison_); });
  auto* row = new QHBoxLayout;
  row->addWidget(verdict_, 1);
  row->addWidget(show_values_, 0, Qt::AlignTop);
  auto* layout = new QVBoxLayout(this);
  layout->addWidget(list_, 3);
  layout->addLayout(row);
  layout->addWidget(details_, 2);
  show_selection();
}

void HistoryPane::add(const Launch& launch, std::shared_ptr<const RunResult> result) {
  auto* item = new QTreeWidgetItem({QString::number(++count_), time_text(result->kernel_ms())});
  if (!result->findings.empty()) item->setText(kOutputs, tr("a fault"));
  runs_.push_front({count_, std::make_shared<const Launch>(launch), std::move(result)});
  list_->insertTopLevelItem(0, item);
  trim();
  list_->setCurrentItem(item);
  if (runs_.size() < 2) return;
  link_.run(
      this, {.aside = true},
      [earlier = runs_[1], later = runs_[0]](Session&, const Progress&) {
        return contrast_of(earlier, later);
      },
      [this, result = runs_[0].result](const Contrast& contrast) {
        const auto run = std::ranges::find(runs_, result, &Run::result);
        if (run == runs_.end()) return;
        QTreeWidgetItem* row = list_->topLevelItem(static_cast<int>(run - runs_.begin()));
        if (result->findings.empty()) row->setText(kOutputs, contrast.outputs);
        if (!contrast.comparison->matches()) row->setForeground(kOutputs, theme::text(theme::Tone::Error));
        row->setText(kEdit, contrast.edit);
      });
}

void HistoryPane::trim() {
  if (runs_.size() > kMostRuns) {
    runs_.pop_back();
    delete list_->takeTopLevelItem(static_cast<int>(kMostRuns));
  }
  std::uint64_t bytes = 0;
  for (std::size_t age = 0; age < runs_.size(); ++age) {
    const RunResult& result = *runs_[age].result;
    for (const NamedArray& array : result.arrays) bytes += array.data.bytes.size() * result.steps.size();
    if (age < 2 || bytes <= kMostKeptBytes || result.arrays.empty()) continue;
    RunResult bare = result;
    bare.arrays.clear();
    for (StepResult& step : bare.steps) step.arrays.clear();
    runs_[age].result = std::make_shared<const RunResult>(std::move(bare));
  }
}

void HistoryPane::clear() {
  list_->clear();
  runs_.clear();
  count_ = 0;
  show_selection();
}

void HistoryPane::show_selection() {
  std::vector<std::size_t> rows;
  for (const QTreeWidgetItem* item : list_->selectedItems())
    rows.push_back(list_->indexOfTopLevelItem(const_cast<QTreeWidgetItem*>(item)));
  std::ranges::sort(rows);
  if (rows.size() == 1) rows.push_back(rows[0] + 1);
  const bool has_pair = !rows.empty() && rows.back() < runs_.size();
  show_values_->setVisible(has_pair);
  details_->setVisible(has_pair);
  if (!has_pair) {
    link_.discard(kHistoryTag);
    chosen_.reset();
    comparison_.reset();
    verdict_->setText(runs_.empty() ? QString() : tr("Select a later run, or any two, to compare them."));
    return;
  }
  show_values_->setEnabled(false);
  const Run later = runs_[rows.front()];
  link_.run(
      this, {.tag = kHistoryTag, .aside = true},
      [earlier = runs_[rows.back()], later](Session&, const Progress&) {
        return contrast_of(earlier, later);
      },
      [this, later](const Contrast& contrast) {
        verdict_->setText(contrast.verdict);
        details_->setPlainText(contrast.details);
        chosen_ = later.result;
        comparison_ = contrast.comparison;
        show_values_->setEnabled(!chosen_->arrays.empty());
      });
}

}  // namespace clscope
