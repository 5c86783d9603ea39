// Catches files dragged anywhere over a window, says where they will open, and passes them on.
#pragma once

#include <QWidget>

class QDropEvent;

namespace clscope {

class PageStack;

// It is the hint that covers the window while files hover over it.
class DropTarget : public QWidget {
 public:
  DropTarget(QWidget& window, PageStack& pages);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  bool take(QDropEvent& event);
  void show_hint(const QStringList& paths);

  PageStack& pages_;
  QString title_;
  QString hint_;
};

}  // namespace clscope
