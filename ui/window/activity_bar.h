// The status bar's progress and Cancel, which appear only when a job takes long enough to notice.
#pragma once

#include <QElapsedTimer>
#include <QTimer>
#include <QWidget>

class QLabel;
class QProgressBar;

namespace clscope {

class EngineLink;

class ActivityBar : public QWidget {
 public:
  ActivityBar(EngineLink& link, QAction* cancel);

 private:
  void refresh();

  EngineLink& link_;
  QAction* cancel_;
  QLabel* label_;
  QProgressBar* bar_;
  QTimer poll_;
  QElapsedTimer since_start_;
};

}  // namespace clscope
