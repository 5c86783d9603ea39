// Edits a file that the kernel includes, without the kernel leaving its page.
#pragma once

#include <QDialog>
#include <filesystem>

#include "ui/panels/kernel/source_pane.h"
#include "ui/widgets/code_editor.h"

namespace clscope {

class MessageBar;

// It is accepted once the file is saved.
class IncludeDialog : public QDialog {
  Q_OBJECT

 public:
  IncludeDialog(EngineLink& link, std::filesystem::path file, SavedSource source,
                const QList<CodeMarker>& markers, int line, QWidget* parent);

  void accept() override;
  void reject() override;  // asks before edits are lost

 private:
  EngineLink& link_;
  std::filesystem::path file_;
  SavedSource on_disk_;  // as last seen
  CodeEditor* editor_;
  MessageBar* messages_;
};

}  // namespace clscope
