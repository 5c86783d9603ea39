// A field for build options that wraps, and grows with them to a few lines.
#pragma once

#include <QPlainTextEdit>

namespace clscope {

class OptionsField : public QPlainTextEdit {
  Q_OBJECT

 public:
  explicit OptionsField(QWidget* parent = nullptr);

 Q_SIGNALS:
  void submitted();  // Enter

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void fit_height();
};

}  // namespace clscope
