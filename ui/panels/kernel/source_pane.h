// One text of a program and its file: editing, saving, and following changes on disk.
#pragma once

#include <QFileSystemWatcher>
#include <QTimer>
#include <QWidget>
#include <filesystem>
#include <optional>

#include "engine/workbench/results/finding.h"

namespace clscope {

class CodeEditor;
class EngineLink;
class MessageBar;

// A source as its file holds it.
struct SavedSource {
  std::string bytes;
  std::string text;

  // Reads the file, so not on the GUI thread. Nothing unless it is a plain file of text.
  static std::optional<SavedSource> read(const std::filesystem::path& file);
};

struct SourceDocument {
  std::string name;
  std::string text;
  std::filesystem::path file;    // empty where it has none
  std::filesystem::path folder;  // of its includes
  std::optional<SavedSource> saved;
  bool unsaved = false;  // it is an edit, even if there is no file
  bool read_only = false;
};

class SourcePane : public QWidget {
  Q_OBJECT

 public:
  explicit SourcePane(EngineLink& link, QWidget* parent = nullptr);

  CodeEditor& editor() const { return *editor_; }
  // For what concerns the text rather than a run.
  MessageBar& notices() const { return *notices_; }

  // The text counts as unsaved also where its file holds another.
  void load(const SourceDocument& document);
  // With the text as it is now.
  SourceDocument document() const;
  // The file's whole path, or without a file the name.
  QString title() const;

  // Each gives false where the user cancelled or the file could not be written.
  bool save();
  bool save_as();
  bool save_to(const QString& path);
  bool confirm_discard();

  // A finding without a file is of this text. Any other is marked on the line that includes its file.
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
  void edit_include(const std::filesystem::path& file, const SavedSource& source, int line);
  void read_then(const std::filesystem::path& file, const char* purpose,
                 const std::function<void(const SavedSource&)>& then);
  void watch();
  void take_from_disk(const SavedSource& now);
  void reload();

  EngineLink& link_;
  CodeEditor* editor_;
  MessageBar* notices_;
  MessageBar* elsewhere_;  // says that a place is in an included file
  std::vector<Finding> findings_;
  SourceDocument document_;  // `saved` as last seen
  int generation_ = 0;       // grows with each load and save, after which an earlier read is out of date
  QFileSystemWatcher watcher_;
  QTimer settle_;  // other editors save in several steps
};

}  // namespace clscope
