// The kernel's text and its file: editing, saving, and following changes on disk.
#pragma once

#include <QFileSystemWatcher>
#include <QTimer>
#include <QWidget>

#include "engine/launch/launch.h"
#include "engine/workbench/results/finding.h"

class QLineEdit;

namespace clscope {

class CodeEditor;
class MessageBar;

class SourcePane : public QWidget {
  Q_OBJECT

 public:
  explicit SourcePane(QWidget* parent = nullptr);

  CodeEditor& editor() const { return *editor_; }
  // For what concerns the text rather than a run.
  MessageBar& notices() const { return *notices_; }

  // The text counts as unsaved where `unsaved` says so, or where its file holds another.
  void load(const ProgramSource& program, const std::filesystem::path& file, bool unsaved = false);
  ProgramSource program() const;
  const std::filesystem::path& file() const { return file_; }
  QString name() const;

  // Each gives false where the user cancelled or the file could not be written.
  bool save();
  bool save_as();
  bool save_to(const QString& path);
  bool confirm_discard();

  void mark(const std::vector<Finding>& findings);
  // A place in an included file leads to the line that includes it, and to an offer to edit that file.
  void go_to(const QString& file, int line, int column);

 Q_SIGNALS:
  void submitted();
  void saved(const QString& path);
  void reloaded();
  void include_saved();
  void title_changed();

 private:
  void edit_include(const std::filesystem::path& file, int line);
  void watch();
  void look_at_disk();
  void reload();

  CodeEditor* editor_;
  QLineEdit* options_;
  MessageBar* notices_;
  MessageBar* elsewhere_;  // says that a place is in an included file
  std::vector<Finding> findings_;
  ProgramSource program_;  // as it was loaded
  std::filesystem::path file_;
  std::string on_disk_;  // as last seen
  QFileSystemWatcher watcher_;
  QTimer settle_;  // other editors save in several steps
};

}  // namespace clscope
