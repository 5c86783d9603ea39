// The Query page without a table: a drop zone, the sample, recent files, and the progress of a load.
#pragma once

#include <QWidget>

class QLabel;
class QProgressBar;
class QStackedLayout;
class QTimer;

namespace clscope {

class EngineLink;
class ResultGrid;
class TableSet;

class StartPane : public QWidget {
  Q_OBJECT

 public:
  StartPane(const EngineLink& link, TableSet& tables, QWidget* parent = nullptr);

 Q_SIGNALS:
  void browse_wanted();
  void file_wanted(const QString& path);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QWidget* make_invitation();
  QWidget* make_progress();
  void show_progress();

  const EngineLink& link_;
  TableSet& tables_;
  QStackedLayout* stack_;
  QLabel* loading_;
  QLabel* stage_;
  QProgressBar* bar_;
  QTimer* poll_;
  QLabel* preview_title_;
  ResultGrid* preview_;
};

}  // namespace clscope
