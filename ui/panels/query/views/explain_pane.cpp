#include "ui/panels/query/views/explain_pane.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QTableView>

#include "ui/models/explain_model.h"
#include "ui/panels/query/state/studies.h"
#include "ui/panels/query/views/waiting_text.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {

ExplainPane::ExplainPane(const Exploration& exploration, const Studies& studies, QWidget* parent)
    : QWidget(parent),
      exploration_(exploration),
      studies_(studies),
      model_(new ExplainModel(this)),
      table_(new QTableView),
      summary_(theme::caption()) {
  table_->setObjectName("explain");
  table_->setAccessibleName(tr("The query's operators"));
  table_->setModel(model_);
  table_->setFrameShape(QFrame::NoFrame);
  table_->setSelectionBehavior(QAbstractItemView::SelectRows);
  table_->setSelectionMode(QAbstractItemView::SingleSelection);
  table_->setTabKeyNavigation(false);
  table_->setShowGrid(false);
  table_->setWordWrap(false);
  table_->setAlternatingRowColors(true);
  table_->verticalHeader()->hide();
  table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
  table_->horizontalHeader()->setStretchLastSection(true);
  table_->horizontalHeader()->setHighlightSections(false);
  empty_ = EmptyState::over(table_, {}, {});
  summary_->setContentsMargins(theme::kMargin, theme::kSpacing, theme::kMargin, 0);

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addWidget(summary_);
  layout->addWidget(table_, 1);

  const auto follow = [this](const QModelIndex& index) {
    if (const QString routine = model_->routine(index.row()); !routine.isEmpty())
      Q_EMIT program_activated(routine);
  };
  connect(table_, &QTableView::activated, this, follow);
  connect(table_, &QTableView::clicked, this, [follow](const QModelIndex& index) {
    if (index.column() == ExplainModel::Program) follow(index);
  });
  connect(&studies, &Studies::changed, this, &ExplainPane::refresh);
}

void ExplainPane::refresh() {
  if (exploration_.question().view != QueryView::Explain) return;
  const std::optional<QueryProfile>& profile = studies_.profile();
  std::vector<ExplainModel::Step> steps;
  QString hint = studies_.problem().isEmpty() ? waiting_text(exploration_) : studies_.problem();
  if (profile) {
    for (const auto& step : profile->approximate)
      steps.push_back({count_text(profile->bits, "bit"), step, false});
    for (const auto& step : profile->exact) steps.push_back({tr("exact"), step, true});
    model_->set_bandwidth(profile->bandwidth);
    hint = tr("This query needs no operator.");
    summary_->setText(profile->bandwidth
                          ? tr("Bandwidth is the share of the %1 measured on %2.")
                                .arg(rate_text(*profile->bandwidth, "B/s"), profile->devices)
                          : tr("The bandwidth of %1 could not be measured.").arg(profile->devices));
  }
  summary_->setVisible(profile && !profile->devices.isEmpty());
  empty_->set_text({}, hint);
  model_->set_steps(std::move(steps));
  for (int column = 0; column < ExplainModel::Detail; ++column) {
    table_->resizeColumnToContents(column);
    table_->setColumnWidth(column, table_->columnWidth(column) + theme::kMargin);
  }
}

}  // namespace clscope
