// The console under the pages: printf, build logs, driver messages and cache notes, live.
#pragma once

#include <QWidget>
#include <thread>

class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;
class QTableView;
class QTimer;
class QToolButton;

namespace clscope {

class Console;
class ConsoleModel;
class EmptyState;
class MessageBar;

class ConsolePanel : public QWidget {
  Q_OBJECT

 public:
  // The console must outlive the panel.
  explicit ConsolePanel(Console& console, QWidget* parent = nullptr);

  // Whether lines have been written that it has yet to show.
  bool is_busy() const;
  // Writes the shown lines, with their times and origins, on another thread. saved() follows.
  void save(const QString& path);

  QSize sizeHint() const override;

 Q_SIGNALS:
  // A line of a build log was clicked. `file` is an included file, or empty for the routine's own source.
  void location_activated(const QString& file, int line, int column, const QString& routine);
  void saved(const QString& path);

 private:
  QLayout* make_controls();
  void make_view();
  void make_route_menu();
  void catch_up();
  void apply_filter();
  void show_totals();
  void show_route();
  void activate(const QModelIndex& index);
  void copy();

  Console& console_;
  ConsoleModel* model_;
  QTimer* timer_;
  QTableView* view_;
  MessageBar* messages_;
  EmptyState* empty_ = nullptr;
  QComboBox* kinds_ = nullptr;
  QLineEdit* search_ = nullptr;
  QPushButton* pause_ = nullptr;
  QLabel* totals_ = nullptr;
  QToolButton* route_ = nullptr;
  bool following_ = true;  // the view stays at the newest line
  bool behind_ = false;
  std::jthread copier_;
  std::jthread saver_;
};

}  // namespace clscope
