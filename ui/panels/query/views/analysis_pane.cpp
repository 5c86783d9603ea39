#include "ui/panels/query/views/analysis_pane.h"

#include <QAction>
#include <QBoxLayout>
#include <QFrame>
#include <QSettings>
#include <QSplitter>
#include <QTabWidget>

#include "ui/panels/query/state/studies.h"
#include "ui/panels/query/views/answer_card.h"
#include "ui/panels/query/views/chart_pane.h"
#include "ui/panels/query/views/columns_pane.h"
#include "ui/panels/query/views/convergence_pane.h"
#include "ui/panels/query/views/explain_pane.h"
#include "ui/panels/query/views/import_pane.h"
#include "ui/panels/query/views/linked_pane.h"
#include "ui/panels/query/views/query_bar.h"
#include "ui/panels/query/views/rows_pane.h"
#include "ui/widgets/chart_view.h"
#include "ui/widgets/code_editor.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

QWidget* stacked(QWidget* above, QWidget* below) {
  auto* both = new QWidget;
  auto* layout = new QVBoxLayout(both);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(theme::kSpacing);
  layout->addWidget(above);
  layout->addWidget(below, 1);
  return both;
}

QWidget* on_card(QWidget* pane) {
  auto* card = new QFrame;
  card->setFrameShape(QFrame::StyledPanel);
  pane->setBackgroundRole(QPalette::Base);
  pane->setAutoFillBackground(true);
  auto* layout = new QVBoxLayout(card);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addWidget(pane);
  return card;
}

void split(QSplitter& splitter, QWidget* left, QWidget* right, const QList<int>& sizes) {
  splitter.addWidget(left);
  splitter.addWidget(right);
  splitter.setHandleWidth(theme::kMargin);
  splitter.setChildrenCollapsible(false);
  splitter.setStretchFactor(sizes[0] > sizes[1] ? 0 : 1, 1);
  splitter.setSizes(sizes);
}

}  // namespace

AnalysisPane::AnalysisPane(EngineLink& link, TableSet& tables, Exploration& exploration, QWidget* parent)
    : QWidget(parent),
      exploration_(exploration),
      columns_(new ColumnsPane(tables, exploration)),
      query_bar_(new QueryBar(exploration, tables)),
      chart_(new ChartPane(exploration)),
      import_(new ImportPane(tables)),
      rows_(new RowsPane(link, exploration, tables)),
      tabs_(new QTabWidget),
      outer_(new QSplitter),
      inner_(new QSplitter) {
  answer_side_ = stacked(new AnswerCard(exploration), rows_);
  auto* studies = new Studies(link, exploration, this);
  auto* explain = new ExplainPane(exploration, *studies);
  const auto add_tab = [this](QWidget* pane, const QString& title, const QString& purpose) {
    tabs_->setTabToolTip(tabs_->addTab(pane == import_ ? pane : on_card(pane), title), purpose);
  };
  tabs_->setObjectName("views");
  tabs_->setAccessibleName(tr("Views of the query"));
  add_tab(chart_, tr("Chart"), tr("The result as a chart"));
  add_tab(new LinkedPane(exploration), tr("Linked"),
          tr("A histogram for each ticked column: drag across one to filter the others"));
  add_tab(new ConvergencePane(exploration, *studies), tr("Convergence"),
          tr("How the bounds close as more bits are read"));
  add_tab(explain, tr("Explain"), tr("What each operator did, and how fast"));
  add_tab(import_, tr("Import"), tr("How the file was read, and how to read it differently"));

  split(*inner_, tabs_, answer_side_, {600, 410});
  work_side_ = stacked(query_bar_, inner_);
  split(*outer_, columns_, work_side_, {236, 1020});
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addWidget(outer_);

  connect(tabs_, &QTabWidget::currentChanged, this, &AnalysisPane::follow_tab);
  connect(rows_->wide_action(), &QAction::toggled, this, [this](bool wide) {
    if (wide && answer_side_->isHidden()) tabs_->setCurrentIndex(static_cast<int>(QueryView::Chart));
    tabs_->setVisible(!wide);
  });
  connect(rows_, &RowsPane::query_wanted, &exploration, &Exploration::rewrite);
  connect(explain, &ExplainPane::program_activated, this, &AnalysisPane::program_activated);
  connect(columns_, &ColumnsPane::picked, this, &AnalysisPane::pick);
  connect(columns_, &ColumnsPane::import_options_wanted, this, &AnalysisPane::show_import_options);
  connect(columns_, &ColumnsPane::name_wanted, this, [this](const QString& name) {
    query_bar_->editor().insert_text(name);
    query_bar_->editor().text_area()->setFocus();
  });
}

ChartView& AnalysisPane::main_chart() const { return chart_->view(); }

void AnalysisPane::place_notices(QWidget* notices) {
  static_cast<QBoxLayout*>(work_side_->layout())->insertWidget(1, notices);
}

void AnalysisPane::show_view(QueryView view) {
  rows_->wide_action()->setChecked(false);
  tabs_->setCurrentIndex(static_cast<int>(view));
}

void AnalysisPane::follow_tab() {
  const auto view = static_cast<QueryView>(tabs_->currentIndex());
  answer_side_->setVisible(view != QueryView::Explain && view != QueryView::Import);
  exploration_.set_view(view);
}

void AnalysisPane::show_question() {
  show_view(exploration_.question().view);
  query_bar_->show_settings();
  columns_->show_tables();
}

void AnalysisPane::show_import_options(const std::string& table) {
  import_->show_table(table);
  show_view(QueryView::Import);
}

void AnalysisPane::next_tab() {
  show_view(static_cast<QueryView>((tabs_->currentIndex() + 1) % tabs_->count()));
}

void AnalysisPane::pick(const std::string& table, const std::string& column) {
  if (tabs_->currentWidget() == import_ && column.empty()) return import_->show_table(table);
  const ChartChoice chart = column.empty() ? ChartChoice{} : ChartChoice{ChartKind::Histogram, column};
  if (table != exploration_.table() || exploration_.stage() == Exploration::Stage::Failed) {
    // Someone who is typing a join is only looking at the other table's columns.
    if (query_bar_->has_unrun_text()) return;
    query_bar_->history().add(query_bar_->editor().text());
    query_bar_->show_sql(to_qt(counting_query(table)));
    exploration_.ask(counting_query(table), chart);
  } else if (!column.empty()) {
    exploration_.set_chart(chart);
  }
  if (!column.empty()) show_view(QueryView::Chart);
}

void AnalysisPane::export_chart() {
  ChartView* chosen = nullptr;
  for (ChartView* view : tabs_->currentWidget()->findChildren<ChartView*>()) {
    if (view->isVisible() && (chosen == nullptr || view->hasFocus())) chosen = view;
  }
  if (chosen == nullptr) {
    show_view(QueryView::Chart);
    chosen = &main_chart();
  }
  chosen->export_image();
}

void AnalysisPane::save_state(QSettings& settings) const {
  if (!outer_->sizes().contains(0)) settings.setValue("columns_split", outer_->saveState());
  if (!inner_->sizes().contains(0)) settings.setValue("answer_split", inner_->saveState());
  settings.setValue("history", query_bar_->history().queries());
  settings.setValue("bits", exploration_.question().bits);
  settings.setValue("memory_budget_mib", columns_->budget_mebibytes());
}

void AnalysisPane::restore_state(QSettings& settings) {
  outer_->restoreState(settings.value("columns_split").toByteArray());
  inner_->restoreState(settings.value("answer_split").toByteArray());
  query_bar_->history().add_all(settings.value("history").toStringList());
  exploration_.set_bits(std::clamp(settings.value("bits", kDefaultBits).toInt(), 1, kMostBits), false);
  query_bar_->show_settings();
  columns_->set_budget_mebibytes(settings.value("memory_budget_mib").toInt());
}

}  // namespace clscope
