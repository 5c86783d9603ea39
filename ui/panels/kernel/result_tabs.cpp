#include "ui/panels/kernel/result_tabs.h"

#include <QBoxLayout>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QStyle>
#include <QTabBar>

#include "ui/engine_link.h"
#include "ui/panels/kernel/compare_pane.h"
#include "ui/panels/kernel/history_pane.h"
#include "ui/panels/kernel/printed_pane.h"
#include "ui/panels/kernel/result_charts.h"
#include "ui/panels/kernel/values_pane.h"
#include "ui/panels/profile/profile_pane.h"
#include "ui/panels/tune/tune_pane.h"
#include "ui/widgets/chart_view.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

// The first widget takes the spare height.
QWidget* column_of(const QWidgetList& widgets) {
  auto* column = new QWidget;
  auto* layout = new QVBoxLayout(column);
  for (QWidget* widget : widgets) layout->addWidget(widget, widget == widgets.front() ? 1 : 0);
  return column;
}

}  // namespace

ResultTabs::ResultTabs(EngineLink& link, QWidget* parent)
    : QTabWidget(parent),
      values_(new ValuesPane(link)),
      printed_(new PrintedPane(link)),
      timeline_(new ChartView),
      problems_(new QListWidget),
      no_problems_(EmptyState::over(problems_, {}, {})),
      profile_(new ProfilePane),
      tune_(new TunePane(link)),
      compare_(new ComparePane(link.devices())),
      history_(new HistoryPane(link)),
      groups_(new QLineEdit) {
  tabBar()->setProperty("crowded", true);  // for the style: eight tabs share a third of the window
  setAccessibleName(tr("Results"));
  timeline_->setAccessibleName(tr("Timeline of the transfers and the kernel"));
  problems_->setAccessibleName(tr("Problems"));
  problems_->setWordWrap(true);
  problems_->setSpacing(2);
  problems_->setIconSize({16, 16});
  addTab(values_, tr("Values"));
  addTab(printed_, "printf");
  addTab(column_of({timeline_, theme::caption(tr(
                                   "Only Running is the device's work. Queued is the wait in the host's "
                                   "queue; while Submitted, the driver may be compiling for this size."))}),
         tr("Timeline"));
  addTab(make_problems_tab(), {});
  addTab(profile_, tr("Profile"));
  addTab(tune_, tr("Tune"));
  addTab(compare_, tr("Compare"));
  addTab(history_, tr("History"));
  for (int tab = 0; tab < count(); ++tab) widget(tab)->layout()->setContentsMargins(0, theme::kSpacing, 0, 0);

  const auto activate = [this](const QModelIndex& index) { activate_finding(index.row()); };
  connect(problems_, &QListWidget::clicked, this, activate);
  connect(problems_, &QListWidget::activated, this, activate);
  connect(compare_, &ComparePane::number_activated, this, [this](const QString& array, std::size_t index) {
    setCurrentIndex(kValues);
    values_->show_number(array, index);
  });
  connect(history_, &HistoryPane::values_wanted, this, [this](const auto& result, const auto& comparison) {
    setCurrentIndex(kValues);
    values_->show_result(result, comparison);
  });
  connect(this, &QTabWidget::currentChanged, this, [this](int tab) {
    if (tab <= kPrinted) last_output_tab_ = static_cast<Tab>(tab);
  });
  connect(printed_, &PrintedPane::lines_changed, this, [this](std::uint64_t lines) {
    const QString count = lines > 99 ? QStringLiteral("99+") : QString::number(lines);
    setTabText(kPrinted, lines == 0 ? "printf" : "printf (" + count + ")");
  });
  show_run({});
  show_findings({}, {});
}

QWidget* ResultTabs::make_problems_tab() {
  groups_->setAccessibleName(tr("Work-groups to check"));
  groups_->setPlaceholderText(tr("all, or some of a large launch"));
  groups_->setToolTip(tr("all, or their numbers, such as 0,5-7,middle,last"));
  connect(groups_, &QLineEdit::returnPressed, this, &ResultTabs::check_requested);
  auto* row = new QFormLayout;
  row->addRow(groups_->accessibleName(), groups_);
  QWidget* tab = column_of({problems_});
  static_cast<QVBoxLayout*>(tab->layout())->addLayout(row);
  return tab;
}

QString ResultTabs::first_finding() const {
  return problems_->count() > 0 ? problems_->item(0)->text() : QString();
}
QString ResultTabs::groups_to_check() const { return groups_->text().trimmed(); }

void ResultTabs::show_run(const std::shared_ptr<const RunResult>& result) {
  if (!result) printed_->clear();
  std::shared_ptr<const Comparison> comparison;
  if (result) {
    const auto& first = result->compared   ? result->compared
                        : result->expected ? result->expected
                                           : result->captured;
    if (first) comparison = {result, &*first};
  }
  values_->show_result(result, comparison);
  compare_->show_comparisons(result.get());
  timeline_->set_chart(
      result ? timeline_chart(*result)
             : Chart{.empty_text = tr("Press Run to see when each transfer and the kernel ran.")});
}

void ResultTabs::show_findings(const std::vector<Finding>& findings, const QString& source_name,
                               const QString& verdict) {
  findings_ = findings;
  problems_->clear();
  for (const Finding& finding : findings_) {
    const QIcon icon =
        style()->standardIcon(finding.warning ? QStyle::SP_MessageBoxWarning : QStyle::SP_MessageBoxCritical);
    problems_->addItem(new QListWidgetItem(icon, to_qt(finding.text(source_name.toStdString()))));
  }
  setTabText(kProblems, findings.empty() ? tr("Problems") : tr("Problems (%1)").arg(findings.size()));
  no_problems_->set_text(tr("No problems found"),
                         verdict.isEmpty() ? tr("Press Check to look for races and bad accesses.") : verdict);
}

void ResultTabs::activate_finding(int row) {
  const SourceLocation& location = findings_.at(row).location;
  problems_->setCurrentRow(row);
  if (location.line > 0) Q_EMIT location_activated(to_qt(location.file), location.line, location.column);
}

void ResultTabs::activate_next_finding() {
  if (problems_->count() > 0) activate_finding((problems_->currentRow() + 1) % problems_->count());
}

}  // namespace clscope
