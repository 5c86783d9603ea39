#include "ui/window/console_dock.h"

#include <QEvent>
#include <QMainWindow>
#include <QTimer>

namespace clscope {

ConsoleDock::ConsoleDock(QMainWindow& window, QWidget* console) : QDockWidget(tr("Console"), &window) {
  setObjectName("console_dock");
  setWidget(console);
  // Docked, the console needs its height for lines. On its own it has the desktop's title bar.
  setTitleBarWidget(new QWidget(this));
  setAllowedAreas(Qt::BottomDockWidgetArea);
  window.addDockWidget(Qt::BottomDockWidgetArea, this);
  window.resizeDocks({this}, {console->sizeHint().height()}, Qt::Vertical);
  window.installEventFilter(this);
}

void ConsoleDock::set_own_window(bool own) {
  setFloating(own);
  if (own) {
    frame();
    // Qt leaves it exactly where it was, so that nothing seems to have happened.
    const QRect whole = parentWidget()->geometry();
    QRect place(0, 0, whole.width() * 3 / 4, whole.height() / 2);
    place.moveCenter(whole.center() + QPoint(0, whole.height() / 6));
    setGeometry(place);
  }
  show();
}

// Qt's floating dock has no frame on X11, so it could be neither moved nor sized like other windows.
void ConsoleDock::frame() { setWindowFlags(Qt::Tool); }

// A console that was restored in its own window is shown before the main window, and would lie beneath it.
bool ConsoleDock::eventFilter(QObject* watched, QEvent* event) {
  if (watched == parent() && event->type() == QEvent::Show) {
    watched->removeEventFilter(this);
    QTimer::singleShot(0, this, [this] {
      if (!isFloating()) return;
      const bool shown = !isHidden();
      const QRect place = geometry();
      frame();
      setGeometry(place);
      setVisible(shown);
    });
  }
  return QDockWidget::eventFilter(watched, event);
}

}  // namespace clscope
