#include "ui/panels/kernel/options_field.h"

#include <QAbstractTextDocumentLayout>
#include <algorithm>

namespace clscope {

OptionsField::OptionsField(QWidget* parent) : QPlainTextEdit(parent) {
  setAccessibleName(tr("Build options"));
  setPlaceholderText(tr("such as -DTILE=16 -cl-fast-relaxed-math"));
  setToolTip(tr("Passed to the compiler. Includes are also looked up beside the file."));
  setTabChangesFocus(true);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  document()->setDocumentMargin(3);
  connect(document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
          &OptionsField::fit_height, Qt::QueuedConnection);
  fit_height();
}

void OptionsField::fit_height() {
  constexpr int kMostLines = 4;
  const int lines = static_cast<int>(document()->size().height());  // a plain layout counts in lines
  setVerticalScrollBarPolicy(lines > kMostLines ? Qt::ScrollBarAlwaysOn : Qt::ScrollBarAlwaysOff);
  setFixedHeight(std::clamp(lines, 1, kMostLines) * (fontMetrics().lineSpacing() + 1) + 2 * frameWidth() + 7);
}

void OptionsField::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
    Q_EMIT submitted();
  } else {
    QPlainTextEdit::keyPressEvent(event);
  }
}

}  // namespace clscope
