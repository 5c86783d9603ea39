#include "ui/widgets/editor/find_bar.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

#include "ui/widgets/editor/scintilla.h"

namespace clscope {

FindBar::FindBar(QsciScintilla* view, QWidget* parent)
    : QWidget(parent), view_(view), text_(new QLineEdit), count_(new QLabel) {
  text_->setPlaceholderText(tr("Find"));
  text_->setAccessibleName(tr("Text to find"));
  connect(text_, &QLineEdit::textEdited, this, [this] { find(Direction::Here); });
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(0, 4, 0, 0);
  layout->addWidget(text_, 1);
  layout->addWidget(count_);
  const auto add_button = [&](const QString& name, const QString& tip, auto action) {
    auto* button = new QToolButton;
    button->setText(name);
    button->setToolTip(tip);
    connect(button, &QToolButton::clicked, this, action);
    layout->addWidget(button);
  };
  add_button(tr("Previous"), tr("The match before (Shift+Enter)"), [this] { find(Direction::Previous); });
  add_button(tr("Next"), tr("The next match (Enter)"), [this] { find(Direction::Next); });
  add_button(tr("Close"), tr("Back to the text (Esc)"), [this] { dismiss(); });
}

void FindBar::open() {
  if (const QString selected = view_->selectedText(); !selected.isEmpty() && !selected.contains('\n')) {
    text_->setText(selected);
  }
  show();
  text_->setFocus();
  text_->selectAll();
}

void FindBar::dismiss() {
  view_->setFocus();
  hide();
}

void FindBar::find(Direction direction) {
  const QString wanted = text_->text();
  const qsizetype matches = wanted.isEmpty() ? 0 : view_->text().count(wanted, Qt::CaseInsensitive);
  count_->setText(wanted.isEmpty() ? QString()
                  : matches == 1   ? tr("1 match")
                                   : tr("%1 matches").arg(matches));
  const long from = view_->SendScintilla(direction == Direction::Next ? QsciScintilla::SCI_GETSELECTIONEND
                                                                      : QsciScintilla::SCI_GETSELECTIONSTART);
  int line = 0;
  int index = 0;
  view_->lineIndexFromPosition(static_cast<int>(from), &line, &index);
  if (matches == 0) {
    view_->setCursorPosition(line, index);
  } else {
    view_->findFirst(wanted, false, false, false, true, direction != Direction::Previous, line, index);
  }
}

bool FindBar::event(QEvent* event) {
  if (event->type() == QEvent::ShortcutOverride && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape) {
    event->accept();
    return true;
  }
  return QWidget::event(event);
}

void FindBar::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Escape) {
    dismiss();
  } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
    find(event->modifiers().testFlag(Qt::ShiftModifier) ? Direction::Previous : Direction::Next);
  } else {
    QWidget::keyPressEvent(event);
  }
}

}  // namespace clscope
