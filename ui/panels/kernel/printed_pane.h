// What the last run printed, alone and at full height, with a filter and in sorted order if wanted.
#pragma once

#include <QWidget>

class QCheckBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;

namespace clscope {

class PrintedPane : public QWidget {
  Q_OBJECT

 public:
  // Keeps the window quick; the console has the rest.
  static constexpr std::size_t kMostBytes = 128 << 10;

  explicit PrintedPane(QWidget* parent = nullptr);

  // Text of kMostBytes or more is taken to have been cut.
  void show_text(const std::string& text);

 private:
  void refresh();

  QStringList lines_;
  bool cut_ = false;
  QLineEdit* filter_;
  QCheckBox* sorted_;
  QPlainTextEdit* view_;
  QLabel* count_;
};

}  // namespace clscope
