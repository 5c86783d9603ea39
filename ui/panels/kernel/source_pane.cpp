#include "ui/panels/kernel/source_pane.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QMessageBox>

#include "engine/system/file_replacement.h"
#include "engine/workbench/launch_file.h"
#include "ui/panels/kernel/include_dialog.h"
#include "ui/widgets/code_editor.h"
#include "ui/widgets/message_bar.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

std::optional<std::string> text_on_disk(const std::filesystem::path& file) {
  try {
    if (!file.empty()) return read_source(file);
  } catch (const Error&) {
    return std::nullopt;
  }
  return std::nullopt;
}

}  // namespace

SourcePane::SourcePane(QWidget* parent)
    : QWidget(parent),
      editor_(new CodeEditor(CodeEditor::Language::OpenClC)),
      options_(new QLineEdit),
      notices_(new MessageBar),
      elsewhere_(new MessageBar) {
  editor_->set_placeholder(tr("Type a kernel, drop a .cl file, or pick a sample"));
  options_->setAccessibleName(tr("Build options"));
  options_->setPlaceholderText(tr("such as -DTILE=16 -cl-fast-relaxed-math"));
  options_->setToolTip(tr("Passed to the compiler. Includes are also looked up beside the file."));
  auto* form = new QFormLayout;
  form->addRow(tr("Build options"), options_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(notices_);
  layout->addWidget(editor_, 1);
  layout->addWidget(elsewhere_);
  layout->addLayout(form);
  setFocusProxy(editor_);

  connect(editor_, &CodeEditor::submitted, this, &SourcePane::submitted);
  connect(editor_, &CodeEditor::modified_changed, this, &SourcePane::title_changed);
  connect(options_, &QLineEdit::returnPressed, this, &SourcePane::submitted);
  settle_.setSingleShot(true);
  settle_.setInterval(150);
  connect(&settle_, &QTimer::timeout, this, &SourcePane::look_at_disk);
  const auto changed = [this] {
    if (!settle_.isActive()) settle_.start();
  };
  connect(&watcher_, &QFileSystemWatcher::fileChanged, this, changed);
  connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, changed);
}

void SourcePane::load(const ProgramSource& program, const std::filesystem::path& file, bool unsaved) {
  program_ = program;
  file_ = file;
  on_disk_ = text_on_disk(file).value_or(unsaved ? "" : program.source);
  notices_->clear();
  editor_->set_text(to_qt(on_disk_));
  editor_->replace_text(to_qt(program.source));
  options_->setText(to_qt(program.options));
  if (!unsaved && on_disk_ != program.source) {
    notices_->show_message(theme::Tone::Note,
                           tr("This is the text saved with the launch; %1 holds another.").arg(name()));
    notices_->add_button(tr("Use the file"), [this] { reload(); });
  }
  watch();
  Q_EMIT title_changed();
}

ProgramSource SourcePane::program() const {
  ProgramSource program = program_;
  program.source = editor_->text().toStdString();
  program.options = options_->text().toStdString();
  return program;
}

QString SourcePane::name() const { return to_qt(program_.routine); }

bool SourcePane::save() { return file_.empty() ? save_as() : save_to(to_qt(file_.native())); }

bool SourcePane::save_as() {
  const QString suggestion = !file_.empty()           ? to_qt(file_.native())
                             : name().endsWith(".cl") ? name()
                                                      : name() + ".cl";
  const QString path = QFileDialog::getSaveFileName(this, tr("Save the kernel"), suggestion,
                                                    tr("OpenCL C (*.cl);;All files (*)"));
  return !path.isEmpty() && save_to(path);
}

bool SourcePane::save_to(const QString& path) {
  const std::filesystem::path file = QFileInfo(path).absoluteFilePath().toStdString();
  try {
    replace_file(file, program().source);
  } catch (const Error& error) {
    notices_->show_error(to_qt(error.what()));
    return false;
  }
  file_ = file;
  program_.routine = file.filename();
  program_.folder = file.parent_path();
  on_disk_ = program().source;
  notices_->clear();
  editor_->mark_saved();
  watch();
  Q_EMIT title_changed();
  Q_EMIT saved(path);
  return true;
}

bool SourcePane::confirm_discard() {
  if (!editor_->is_modified()) return true;
  QMessageBox question(QMessageBox::Question, tr("Unsaved kernel"), tr("Save the changes to %1?").arg(name()),
                       QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, this);
  question.setTextFormat(Qt::PlainText);
  const int answer = question.exec();
  return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

void SourcePane::mark(const std::vector<Finding>& findings) {
  findings_ = findings;
  elsewhere_->clear();
  const std::string source = program().source;
  QList<CodeMarker> markers;
  for (const Finding& finding : findings) {
    const auto& [file, line, column] = finding.location;
    if (file.empty()) {
      if (line > 0) markers.append({line, column, 0, to_qt(finding.message), finding.warning});
    } else if (const int including = include_line(source, file)) {
      markers.append({including, 0, 0, to_qt(file + ":" + std::to_string(line) + ": " + finding.message),
                      finding.warning});
    }
  }
  editor_->set_markers(markers);
}

void SourcePane::go_to(const QString& file, int line, int column) {
  const int shown = file.isEmpty() ? line : include_line(program().source, file.toStdString());
  if (shown > 0) editor_->go_to(shown, file.isEmpty() ? column : 0);
  editor_->setFocus();
  elsewhere_->clear();
  const std::filesystem::path included = (program_.folder / file.toStdString()).lexically_normal();
  if (file.isEmpty() || !QFileInfo(to_qt(included.native())).isFile()) return;
  elsewhere_->show_message(theme::Tone::Note,
                           tr("This problem is on line %1 of %2.")
                               .arg(QString::number(line), to_qt(included.filename().native())));
  elsewhere_->add_button(tr("Edit the file…"), [this, included, line] { edit_include(included, line); });
}

void SourcePane::edit_include(const std::filesystem::path& file, int line) {
  QList<CodeMarker> markers;
  for (const auto& [place, message, warning, count] : findings_) {
    if ((program_.folder / place.file).lexically_normal() == file)
      markers.append({place.line, place.column, 0, to_qt(message), warning});
  }
  try {
    if (IncludeDialog(file, markers, line, this).exec() == QDialog::Accepted) Q_EMIT include_saved();
  } catch (const Error& error) {
    elsewhere_->show_error(to_qt(error.what()));
  }
}

// The folder is watched too, since a file that is replaced by a rename leaves the watch.
void SourcePane::watch() {
  if (const QStringList old = watcher_.files() + watcher_.directories(); !old.isEmpty())
    watcher_.removePaths(old);
  for (const std::filesystem::path& path : {file_, file_.parent_path()}) {
    if (QFileInfo::exists(to_qt(path.native()))) watcher_.addPath(to_qt(path.native()));
  }
}

void SourcePane::look_at_disk() {
  watch();
  const auto text = text_on_disk(file_);
  if (!text || *text == on_disk_) return;
  on_disk_ = *text;
  if (!editor_->is_modified() || on_disk_ == program().source) {
    reload();
    return;
  }
  notices_->show_message(theme::Tone::Warning,
                         tr("%1 changed on disk, and you have unsaved edits.").arg(name()));
  notices_->add_button(tr("Reload"), [this] { reload(); });
  notices_->add_button(tr("Keep mine"), [] {});
}

// As an edit, so that Undo brings the former text back.
void SourcePane::reload() {
  editor_->replace_text(to_qt(on_disk_));
  editor_->mark_saved();
  notices_->clear();
  Q_EMIT reloaded();
}

}  // namespace clscope
