#include "ui/panels/devices/doctor_panel.h"

#include <QEvent>
#include <QTextBlock>
#include <algorithm>

#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {

DoctorPanel::DoctorPanel() {
  setReadOnly(true);
  setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
  setTabChangesFocus(true);
  setAccessibleName(tr("Doctor's findings"));
  document()->setDocumentMargin(theme::kMargin);
  write_findings();
}

void DoctorPanel::show_findings(std::vector<Problem> findings, bool scanning) {
  if (findings == findings_ && scanning == scanning_) return;
  findings_ = std::move(findings);
  scanning_ = scanning;
  write_findings();
}

void DoctorPanel::changeEvent(QEvent* event) {
  QTextEdit::changeEvent(event);
  if (event->type() == QEvent::PaletteChange) write_findings();
}

void DoctorPanel::write_findings() {
  clear();
  QTextCursor cursor(document());
  const auto write = [&](const QString& text, const QColor& colour, bool bold) {
    QTextCharFormat format;
    format.setForeground(colour);
    format.setFontWeight(bold ? QFont::Bold : QFont::Normal);
    cursor.insertText(text, format);
  };
  const auto start_paragraph = [&](double space_above) {
    QTextBlockFormat format;
    format.setTopMargin(space_above);
    cursor.insertBlock(format);
  };
  const QColor ordinary = palette().color(QPalette::Text);

  if (scanning_) {
    write(tr("Still asking the drivers… "), ordinary, true);
  } else if (std::ranges::all_of(findings_, &Problem::minor)) {
    write(tr("No problem found. "), theme::text(theme::Tone::Success), true);
  }
  write(tr("The doctor checks the .icd files and their libraries, the PCI bus, the device nodes and the "
           "variables "
           "that hide devices. After a fix, press Rescan."),
        theme::muted_text(), false);
  for (const Problem& finding : findings_) {
    start_paragraph(12);
    write(finding.minor ? tr("Note: ") : tr("Problem: "),
          theme::text(finding.minor ? theme::Tone::Note : theme::Tone::Error), true);
    write(to_qt(finding.driver), ordinary, true);
    start_paragraph(2);
    write(to_qt(finding.message), ordinary, false);
    start_paragraph(2);
    write(tr("Fix: "), theme::muted_text(), true);
    write(to_qt(finding.fix), ordinary, false);
  }
  moveCursor(QTextCursor::Start);
}

}  // namespace clscope
