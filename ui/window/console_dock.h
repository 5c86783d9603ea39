// The console's place: under the pages, or in a window of its own.
#pragma once

#include <QDockWidget>

class QMainWindow;

namespace clscope {

class ConsoleDock : public QDockWidget {
 public:
  ConsoleDock(QMainWindow& window, QWidget* console);

  // Shows it either way.
  void set_own_window(bool own);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void frame();
};

}  // namespace clscope
