// An error, a warning or a note shown in place, with buttons for what to do about it.
#pragma once

#include <QWidget>
#include <functional>

#include "ui/widgets/theme.h"

class QHBoxLayout;
class QLabel;
class QPushButton;

namespace clscope {

// Hidden while it has no message. The text is plain and can be selected.
class MessageBar : public QWidget {
  Q_OBJECT

 public:
  explicit MessageBar(QWidget* parent = nullptr);

  // Replaces the message and removes its buttons.
  void show_message(theme::Tone tone, const QString& text);
  void show_error(const QString& text) { show_message(theme::Tone::Error, text); }
  // A button for the current message; a click clears the bar, then calls `action`.
  QPushButton* add_button(const QString& text, const std::function<void()>& action);
  void clear();

  QString text() const { return text_; }
  theme::Tone tone() const { return tone_; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  theme::Tone tone_ = theme::Tone::Note;
  QString text_;
  QLabel* icon_;
  QLabel* label_;
  QHBoxLayout* buttons_;
};

}  // namespace clscope
