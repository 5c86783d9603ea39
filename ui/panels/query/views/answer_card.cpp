#include "ui/panels/query/views/answer_card.h"

#include <QGridLayout>
#include <QLabel>

#include "ui/models/value_text.h"
#include "ui/panels/query/state/exploration.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr int kLongestName = 110;  // pixels
constexpr int kLongestValue = 60;  // characters

QLabel* muted_label() {
  QLabel* label = theme::caption();
  label->setWordWrap(false);
  return label;
}

double share(std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

QString count_interval(std::uint64_t low, std::uint64_t high) {
  return low == high ? count_text(low) : AnswerCard::tr("%1 to %2").arg(count_text(low), count_text(high));
}

}  // namespace

void AnswerCard::Line::show(const QString& name_text, const QString& value_text,
                            const QString& note_text) const {
  name->setText(name->fontMetrics().elidedText(name_text, Qt::ElideMiddle, kLongestName));
  value->setText(value_text.size() > kLongestValue ? value_text.left(kLongestValue) + QChar(0x2026)
                                                   : value_text);
  value->setAccessibleName(name_text + ": " + value_text);
  note->setText(note_text.size() > kLongestValue ? QString() : note_text);
  for (QLabel* label : {name, value}) label->setVisible(!value_text.isNull());
  note->setVisible(!note->text().isEmpty());
}

AnswerCard::AnswerCard(const Exploration& exploration, QWidget* parent)
    : QWidget(parent),
      exploration_(exploration),
      heading_(theme::heading({})),
      bounds_heading_(muted_label()),
      reason_(theme::caption()) {
  reason_->setObjectName("why_no_bounds");
  heading_->setObjectName("stage");
  bounds_heading_->setToolTip(
      theme::plain_tooltip(tr("Guaranteed bounds, found from the leading bits of each value alone. The exact "
                              "answer always lies within them.")));
  auto* grid = new QGridLayout(this);
  grid->setContentsMargins(theme::kSpacing, theme::kSpacing, 0, theme::kSpacing);
  grid->setHorizontalSpacing(12);
  grid->setVerticalSpacing(2);
  grid->addWidget(heading_, 0, 0, 1, 2);
  grid->addWidget(bounds_heading_, 0, 2);
  grid->setColumnStretch(2, 1);

  const auto add_line = [grid](int row, const QString& name, bool strong, const QString& meaning) {
    const Line line{muted_label(), strong ? theme::heading({}, 1.15) : theme::plain_label(), muted_label()};
    line.value->setObjectName(name);
    line.value->setTextInteractionFlags(Qt::TextSelectableByMouse);
    line.note->setObjectName(name + "_note");
    line.note->setWordWrap(strong);
    int column = 0;
    for (QLabel* label : {line.name, line.value, line.note}) {
      if (!strong) label->setToolTip(theme::plain_tooltip(meaning));
      grid->addWidget(label, row, column++);
    }
    return line;
  };
  int row = 1;
  for (Line& line : values_) {
    line = add_line(row, QStringLiteral("answer_%1").arg(row - 1), true, {});
    ++row;
  }
  grid->setRowMinimumHeight(row++, 4);
  matching_ = add_line(row++, "matching", false, tr("The rows that pass the WHERE"));
  refined_ =
      add_line(row++, "refined", false,
               tr("The share of the table's rows that the leading bits left undecided. Only these need "
                  "further bits, so the smaller it is, the sooner the exact answer comes."));
  time_ = add_line(row++, "time", false, tr("From the query to the result, without building the kernels"));
  grid->addWidget(reason_, row, 0, 1, 3);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  connect(&exploration, &Exploration::findings_changed, this, &AnswerCard::refresh);
  refresh();
}

QString AnswerCard::heading() const {
  const auto& estimate = exploration_.findings().estimate;
  QString bounds = estimate ? tr("Bounds from %1").arg(count_text(estimate->bits, "bit")) : QString();
  switch (exploration_.stage()) {
    case Exploration::Stage::Exact:
      return exploration_.findings().result->answer.why_duckdb ? tr("Answered by DuckDB")
                                                               : tr("Exact answer");
    case Exploration::Stage::Bounds:
      return bounds;
    case Exploration::Stage::Working:
      return estimate ? bounds + tr(", refining…") : tr("Working…");
    case Exploration::Stage::Stopped:
      return estimate ? bounds + tr(", stopped") : tr("Stopped");
    default:
      return tr("No answer");
  }
}

void AnswerCard::refresh() {
  const Findings& findings = exploration_.findings();
  heading_->setText(heading());
  // Until the answer arrives, its bounds take the room of both.
  auto& grid = static_cast<QGridLayout&>(*layout());
  if (const bool wide = !findings.result; std::exchange(wide_values_, wide) != wide) {
    int row = 1;
    for (const Line& line : values_) grid.addWidget(line.value, row++, 1, 1, wide ? 2 : 1);
  }
  show_values(findings);
  show_facts(findings);
}

void AnswerCard::show_values(const Findings& findings) {
  std::size_t shown = 0;
  bounds_heading_->clear();
  if (findings.estimate && findings.shape->one_row && !findings.estimate->low.empty()) {
    const Bounds& bounds = *findings.estimate;
    // HAVING or LIMIT can leave no row.
    const std::size_t count = findings.result && findings.result->rows.empty() ? 0 : bounds.columns.size();
    for (; shown < std::min(count, kMostValues); ++shown) {
      const Line& line = values_.at(shown);
      const QString name = cell_text(bounds.columns[shown].name);
      const QString interval = interval_text(bounds.low[0][shown], bounds.high[0][shown]);
      const Value* exact = findings.result ? &findings.result->rows[0][shown] : nullptr;
      line.show(name, exact != nullptr ? readable_text(*exact) + "" : interval,
                exact != nullptr ? interval : QString());
      line.name->setToolTip(theme::plain_tooltip(name));
      line.value->setToolTip(theme::plain_tooltip(exact != nullptr ? cell_text(*exact) : interval));
    }
    if (findings.result && shown > 0)
      bounds_heading_->setText(tr("Bounds from %1").arg(count_text(bounds.bits, "bit")));
  } else if (findings.result && !findings.estimate && findings.shape->one_row) {
    for (const Value& value : std::span(findings.result->rows.front())
                                  .first(std::min(findings.shape->columns.size(), kMostValues))) {
      values_.at(shown).show(cell_text(findings.shape->columns[shown].name), readable_text(value) + "");
      values_.at(shown).name->setToolTip(
          theme::plain_tooltip(cell_text(findings.shape->columns[shown].name)));
      values_.at(shown++).value->setToolTip(theme::plain_tooltip(cell_text(value)));
    }
  } else if (findings.result) {
    values_[shown++].show(tr("Result"), count_text(findings.result->answer.row_count, "row"));
  } else if (findings.estimate && findings.estimate->groups > 0) {
    values_[shown++].show(tr("Groups"), tr("at most %1").arg(count_text(findings.estimate->groups)));
  }
  for (; shown < kMostValues; ++shown) values_.at(shown).show({}, {});
}

void AnswerCard::show_facts(const Findings& findings) {
  reason_->setText(tr("No bounds: %1.").arg(to_qt(findings.why_no_bounds).section('\n', 0, 0)));
  reason_->setVisible(!findings.why_no_bounds.empty());
  if (!findings.estimate) {
    for (const Line& line : {matching_, refined_, time_}) line.show({}, {});
    if (findings.result) time_.show(tr("Time"), time_text(findings.result->answer.milliseconds));
    return;
  }
  const Bounds& bounds = *findings.estimate;
  const std::uint64_t maybe = bounds.candidate_rows - bounds.sure_rows;
  const QString of_all = tr("of %1").arg(count_text(bounds.table_rows, "row"));
  refined_.show(findings.result ? tr("Refined") : tr("Undecided"),
                share_text(share(maybe, bounds.table_rows)), count_text(maybe, "row"));
  if (findings.result) {
    const Answer& answer = findings.result->answer;
    matching_.show(tr("Matching"), count_text(answer.matching_rows),
                   share_text(share(answer.matching_rows, answer.table_rows)) + ' ' + of_all);
    time_.show(tr("Time"), time_text(answer.milliseconds),
               tr("bounds in %1").arg(time_text(bounds.milliseconds)));
  } else {
    matching_.show(tr("Matching"), count_interval(bounds.sure_rows, bounds.candidate_rows), of_all);
    time_.show(tr("Time"), time_text(bounds.milliseconds));
  }
}

}  // namespace clscope
