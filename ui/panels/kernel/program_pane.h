// The sources of a launch's programs, one at a time, and the build options of the one in front.
#pragma once

#include <QWidget>
#include <map>

#include "engine/launch/program_code.h"
#include "ui/panels/kernel/source_pane.h"

class QCheckBox;
class QComboBox;
class QStackedWidget;

namespace clscope {

class OptionsField;

using SavedSources = std::map<std::filesystem::path, SavedSource>;

// Reads the programs' files, so not on the GUI thread.
SavedSources saved_sources_of(const std::vector<ProgramCode>& programs);

class ProgramPane : public QWidget {
  Q_OBJECT

 public:
  explicit ProgramPane(EngineLink& link, QWidget* parent = nullptr);

  void load(const std::vector<ProgramCode>& programs, const SavedSources& saved, bool unsaved = false);
  std::vector<ProgramCode> programs() const;
  void set_options(std::size_t program, const std::string& options);

  SourcePane& current() const;
  bool is_modified() const;
  bool confirm_discard();
  // The texts that have no file of their own are now in a saved launch.
  void mark_saved_in_launch(const std::vector<ProgramCode>& saved);

  // A place without a file is in the first program's own source.
  void mark(const std::vector<Finding>& findings);
  void go_to(const QString& file, int line, int column);
  void show_kernel(std::size_t program, const QString& name);

 Q_SIGNALS:
  void submitted();
  void saved(const QString& path);
  void reloaded(const QString& title);
  void build_wanted();
  void title_changed();
  void text_changed();

 private:
  enum class Role : std::uint8_t { Main, Other, Header };
  struct Part {
    std::size_t program = 0;
    Role role = Role::Main;
    std::size_t other = 0;
    SourceDocument document;     // as it was loaded
    SourcePane* pane = nullptr;  // once it has been shown

    bool is_called(const std::string& file) const;
  };
  SourcePane* make_pane();
  void show_part(int index);
  void mark_part(const Part& part) const;

  EngineLink& link_;
  QComboBox* choice_;
  QCheckBox* linked_;
  QStackedWidget* panes_;
  OptionsField* options_;
  std::vector<ProgramCode> programs_;
  std::vector<Part> parts_;
  std::vector<Finding> findings_;
};

}  // namespace clscope
