#include "ui/panels/profile/profile_pane.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

#include "engine/profile/profile_text.h"
#include "ui/panels/profile/code_dialog.h"
#include "ui/panels/profile/roofline_chart.h"
#include "ui/widgets/chart_view.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {

std::vector<Finding> access_findings(const LaunchProfile& profile) {
  std::vector<Finding> findings;
  for (const StepProfile& step : profile.steps) {
    for (const SiteCounts& line : step.counts.value_or(StepCounts()).lines) {
      const std::string access = access_text(line);
      if (access.empty()) continue;
      const bool is_other_program = line.file.empty() && step.program > 0;
      findings.push_back(
          {{is_other_program ? profile.programs.at(step.program).main.routine : line.file, line.line},
           "global accesses of neighbouring work-items are " + access,
           true});
    }
  }
  return findings;
}

ProfilePane::ProfilePane(QWidget* parent)
    : QWidget(parent),
      steps_(new QComboBox),
      verdict_(theme::heading({})),
      facts_(new QFormLayout),
      chart_(new ChartView),
      notes_(theme::caption()),
      show_code_(new QPushButton(tr("Source and code…"))) {
  steps_->setAccessibleName(tr("Profiled step"));
  verdict_->setAccessibleName(tr("Verdict"));
  verdict_->setWordWrap(true);
  verdict_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  facts_->setVerticalSpacing(1);
  chart_->setAccessibleName(tr("Roofline"));
  auto* layout = new QVBoxLayout(this);
  layout->addWidget(steps_);
  layout->addWidget(verdict_);
  layout->addLayout(facts_);
  layout->addWidget(chart_, 1);
  layout->addWidget(notes_);
  layout->addLayout(make_footer());
  connect(steps_, &QComboBox::activated, this, &ProfilePane::show_choice);
  connect(show_code_, &QPushButton::clicked, this, [this] {
    const StepProfile& step = chosen_step();
    (new CodeDialog(step, profile_->programs.at(step.program), this))->show();
  });
  show_profile({});
}

QLayout* ProfilePane::make_footer() {
  auto* row = new QHBoxLayout;
  row->addWidget(theme::plain_label(tr("Your figures")));
  const std::array names{tr("Bytes read"), tr("Written"), tr("Flops")};
  for (std::size_t index = 0; index < given_.size(); ++index) {
    QLineEdit* field = given_.at(index) = new QLineEdit;
    field->setAccessibleName(names.at(index));
    field->setPlaceholderText(names.at(index));
    field->setToolTip(tr("For the whole launch, in place of the counted figure; such as 2*n*n*n"));
    connect(field, &QLineEdit::returnPressed, this, &ProfilePane::profile_requested);
    row->addWidget(field, 1);
  }
  show_code_->setToolTip(tr("The counts of each line, beside the generated code"));
  row->addWidget(show_code_);
  return row;
}

GivenWork ProfilePane::given() const {
  const auto text = [this](std::size_t index) { return given_.at(index)->text().trimmed().toStdString(); };
  return {text(0), text(1), text(2)};
}

void ProfilePane::reset() {
  for (QLineEdit* field : given_) field->clear();
  show_profile({});
}

void ProfilePane::show_profile(std::shared_ptr<const LaunchProfile> profile) {
  profile_ = std::move(profile);
  steps_->clear();
  steps_->addItem(tr("All steps"));
  QStringList notes;
  if (profile_) {
    for (const StepProfile& step : profile_->steps) {
      steps_->addItem(tr("%1. %2, %3")
                          .arg(QString::number(steps_->count()), to_qt(step.kernel),
                               time_text(step.performance.time.median_ms)));
    }
    for (const std::string& note : profile_->notes) notes << to_qt(note);
  }
  notes_->setText(notes.join(' '));
  notes_->setVisible(!notes.isEmpty());
  steps_->setVisible(steps_->count() > 2);
  verdict_->setVisible(profile_ != nullptr);
  show_code_->setEnabled(profile_ != nullptr);
  show_choice();
}

const StepProfile& ProfilePane::chosen_step() const {
  return steps_->currentIndex() == 0 ? profile_->slowest() : profile_->steps.at(steps_->currentIndex() - 1);
}

void ProfilePane::show_choice() {
  while (facts_->rowCount() > 0) facts_->removeRow(0);
  if (!profile_) {
    chart_->set_chart(
        {.empty_text = tr("Press Profile to see what bounds this launch,\nand how near the limit it is.")});
    return;
  }
  const bool is_all = steps_->currentIndex() == 0 && profile_->steps.size() > 1;
  const StepProfile& step = chosen_step();
  const Performance& performance = is_all ? profile_->whole : step.performance;
  verdict_->setText(to_qt(performance.verdict));
  for (const Facts& facts : {facts_of(performance), is_all ? Facts() : facts_of(step.resources)}) {
    for (const auto& [name, fact] : facts) {
      QLabel* label = theme::caption(to_qt(name));
      label->setWordWrap(false);
      QLabel* value = theme::plain_label(to_qt(fact));
      value->setWordWrap(true);
      facts_->addRow(label, value);
    }
  }
  chart_->set_chart(roofline_chart(performance, is_all ? tr("All steps") : to_qt(step.kernel)));
}

}  // namespace clscope
