#include "ui/panels/tune/tune_pane.h"

#include <QBoxLayout>
#include <QFormLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QRegularExpression>
#include <QScrollBar>
#include <QSpinBox>
#include <QTableView>

#include "engine/system/files/file_replacement.h"
#include "engine/system/files/paths.h"
#include "ui/engine_link.h"
#include "ui/panels/tune/trials_chart.h"
#include "ui/panels/tune/trials_model.h"
#include "ui/widgets/chart_view.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {

TunePane::TunePane(EngineLink& link, QWidget* parent)
    : QWidget(parent),
      link_(link),
      varied_(new QLineEdit),
      required_(new QLineEdit),
      budget_(new QSpinBox),
      chart_(new ChartView),
      model_(new TrialsModel(this)),
      table_(new QTableView),
      summary_(theme::caption()),
      open_table_(new QPushButton(tr("Open as a table"))),
      use_best_(new QPushButton(tr("Use the fastest"))) {
  table_->setAccessibleName(tr("Trials"));
  table_->setModel(model_);
  table_->setSelectionBehavior(QAbstractItemView::SelectRows);
  table_->setWordWrap(false);
  table_->setShowGrid(false);
  table_->verticalHeader()->hide();
  table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 4);
  table_->horizontalHeader()->setStretchLastSection(true);
  table_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
  open_table_->setToolTip(tr("Open every trial on the Query page"));
  use_best_->setToolTip(tr("Put its macros in the build options, and its work-group size in the form"));
  auto* buttons = new QHBoxLayout;
  buttons->addStretch();
  buttons->addWidget(open_table_);
  buttons->addWidget(use_best_);
  auto* layout = new QVBoxLayout(this);
  layout->addLayout(make_form());
  layout->addWidget(chart_, 3);
  layout->addWidget(table_, 2);
  layout->addWidget(summary_);
  layout->addLayout(buttons);

  connect(open_table_, &QPushButton::clicked, this, &TunePane::save_table);
  connect(use_best_, &QPushButton::clicked, this, [this] {
    Q_EMIT values_chosen(values_of(result_->space, result_->best_trial()->configuration),
                         result_->space.step);
  });
  show_result({});
}

QLayout* TunePane::make_form() {
  varied_->setAccessibleName(tr("Vary"));
  varied_->setPlaceholderText(tr("such as TILE=4,8,16 UNROLL=1..4 local"));
  varied_->setToolTip(
      tr("Macros with their values, which may also stand in the sizes. local=8x8,16x16 varies "
         "this step's work-group size, and local alone tries the legal ones."));
  required_->setAccessibleName(tr("Require"));
  required_->setPlaceholderText(tr("such as TILE % UNROLL == 0"));
  required_->setToolTip(tr("Only configurations for which this holds are tried; join several with &&"));
  budget_->setAccessibleName(tr("Budget"));
  budget_->setToolTip(tr("No candidate is started after this long"));
  budget_->setRange(0, 24 * 3600);
  budget_->setValue(static_cast<int>(kDefaultBudgetSeconds));
  budget_->setSuffix(tr(" s"));
  budget_->setSpecialValueText(tr("none"));
  for (QLineEdit* field : {varied_, required_})
    connect(field, &QLineEdit::returnPressed, this, &TunePane::tune_requested);
  auto* limits = new QHBoxLayout;
  limits->addWidget(required_, 1);
  limits->addWidget(theme::plain_label(budget_->accessibleName()));
  limits->addWidget(budget_);
  auto* form = new QFormLayout;
  form->addRow(varied_->accessibleName(), varied_);
  form->addRow(required_->accessibleName(), limits);
  return form;
}

TunePlan TunePane::plan(std::size_t step) {
  TunePlan plan{.space = {.step = step}, .budget_seconds = static_cast<double>(budget_->value())};
  const QString text = varied_->text().replace(QRegularExpression(R"(\s*([,=])\s*)"), "\\1");
  for (const QString& word : text.split(QRegularExpression(R"([\s;]+)"), Qt::SkipEmptyParts))
    plan.space.tunables.push_back(parse_tunable(word.toStdString()));
  if (plan.space.tunables.empty()) {
    varied_->setFocus();
    throw LaunchError(tr("Say what to vary, such as TILE=4,8,16, and press Enter.").toStdString());
  }
  if (!required_->text().trimmed().isEmpty()) plan.space.requirements = {required_->text().toStdString()};
  return plan;
}

void TunePane::show_result(const std::shared_ptr<const TuneResult>& result, bool finished) {
  result_ = result;
  const bool has_trials = result && !result->trials.empty();
  const bool is_sweep =
      result && result->space.tunables.back().name == kLocalSizeName && result->space.tunables.size() == 1;
  chart_->setAccessibleName(is_sweep ? tr("Kernel time by work-group size")
                                     : tr("Kernel time of each trial"));
  chart_->set_chart(result
                        ? trials_chart(*result)
                        : Chart{.empty_text = tr("Tune finds the fastest values that give the same outputs.\n"
                                                 "Sweep does that for the work-group size alone.")});
  const int scrolled = table_->verticalScrollBar()->value();
  model_->set_result(result);
  for (int column = 0; column + 1 < model_->columnCount(); ++column) table_->resizeColumnToContents(column);
  table_->verticalScrollBar()->setValue(scrolled);
  table_->setVisible(has_trials);
  open_table_->setEnabled(has_trials);
  use_best_->setEnabled(finished && result->best);
  QStringList notes;
  if (finished) notes << to_qt(result->summary());
  if (result && !finished)
    notes << tr("Tried %1 of %2.")
                 .arg(count_text(result->trials.size()), count_text(result->configurations, "configuration"));
  for (const std::string& warning : result ? result->warnings : std::vector<std::string>())
    notes << tr("Note: %1.").arg(to_qt(warning));
  summary_->setText(notes.join(' '));
}

void TunePane::save_table() {
  link_.run(
      this, {.tag = "tuning table", .aside = true},
      [result = result_](Session&, const Progress&) {
        create_private_folder(state_folder());
        const std::filesystem::path file = state_folder() / "trials.csv";
        replace_file(file, result->csv(), Durable::No);
        return to_qt(file.native());
      },
      [this](const QString& path) { Q_EMIT table_saved(path); });
}

}  // namespace clscope
