// What a pane shows while it has nothing to show: why, and what to do.
#pragma once

#include <QWidget>
#include <functional>

class QAbstractItemView;
class QHBoxLayout;
class QLabel;
class QPushButton;

namespace clscope {

class EmptyState : public QWidget {
  Q_OBJECT

 public:
  EmptyState(const QString& title, const QString& hint, QWidget* parent = nullptr);

  // Covers the view whenever its model, which must be set already, has no rows. The view owns the result.
  static EmptyState* over(QAbstractItemView* view, const QString& title, const QString& hint);

  void set_text(const QString& title, const QString& hint);
  QPushButton* add_button(const QString& text, const std::function<void()>& action);

 private:
  QLabel* title_;
  QLabel* hint_;
  QHBoxLayout* buttons_;
};

}  // namespace clscope
