// Edits a file that the kernel includes, without the kernel leaving its page.
#pragma once

#include <QDialog>
#include <filesystem>

#include "ui/widgets/code_editor.h"

namespace clscope {

class MessageBar;

// It is accepted once the file is saved.
class IncludeDialog : public QDialog {
  Q_OBJECT

 public:
  // Throws Error where the file cannot be read.
  IncludeDialog(std::filesystem::path file, const QList<CodeMarker>& markers, int line, QWidget* parent);

  void accept() override;
  void reject() override;  // asks before edits are lost

 private:
  std::filesystem::path file_;
  std::string on_disk_;  // as last seen
  CodeEditor* editor_;
  MessageBar* messages_;
};

}  // namespace clscope
