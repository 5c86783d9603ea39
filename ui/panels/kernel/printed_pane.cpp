#include "ui/panels/kernel/printed_pane.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QCollator>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QScrollBar>

#include "engine/text/utf8.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {

PrintedPane::PrintedPane(QWidget* parent)
    : QWidget(parent),
      filter_(new QLineEdit),
      sorted_(new QCheckBox(tr("Sort"))),
      view_(new QPlainTextEdit),
      count_(theme::caption()) {
  filter_->setAccessibleName(tr("Filter of the printed lines"));
  filter_->setPlaceholderText(tr("Only lines with this text"));
  sorted_->setToolTip(tr("Work-items print in any order. Sorting goes by the numbers in each line."));
  view_->setAccessibleName(tr("Printed by the last run"));
  view_->setReadOnly(true);
  view_->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
  view_->setLineWrapMode(QPlainTextEdit::NoWrap);
  view_->setFont(theme::fixed_font());
  view_->setPlaceholderText(tr("What a run prints with printf appears here."));
  connect(filter_, &QLineEdit::textChanged, this, &PrintedPane::refresh);
  connect(sorted_, &QCheckBox::toggled, this, &PrintedPane::refresh);
  auto* row = new QHBoxLayout;
  row->addWidget(filter_, 1);
  row->addWidget(sorted_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(theme::kSpacing, theme::kSpacing, theme::kSpacing, theme::kSpacing);
  layout->addLayout(row);
  layout->addWidget(view_, 1);
  layout->addWidget(count_);
}

void PrintedPane::show_text(const std::string& text) {
  cut_ = text.size() >= kMostBytes;
  lines_ = to_qt(printable(text)).split('\n');
  if (lines_.back().isEmpty() || (cut_ && lines_.size() > 1)) lines_.removeLast();
  refresh();
}

void PrintedPane::refresh() {
  QStringList shown = lines_.filter(filter_->text(), Qt::CaseInsensitive);
  if (sorted_->isChecked()) {
    QCollator collator{QLocale(QLocale::English)};  // the C locale knows no numeric order
    collator.setNumericMode(true);
    std::ranges::stable_sort(
        shown, [&](const QString& left, const QString& right) { return collator(left, right); });
  }
  const int place = view_->verticalScrollBar()->value();
  view_->setPlainText(shown.join('\n'));
  view_->verticalScrollBar()->setValue(place);
  QString count = count_text(lines_.size(), "line");
  if (cut_) count = tr("the first %1; the console has the later ones").arg(count);
  count_->setText(cut_ || shown.size() < lines_.size() ? tr("%1 of %2").arg(count_text(shown.size()), count)
                                                       : count);
}

}  // namespace clscope
