#include "ui/panels/kernel/source_pane.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QMessageBox>

#include "engine/system/files/file_replacement.h"
#include "engine/text/encoding.h"
#include "engine/workbench/files/source_file.h"
#include "ui/engine_link.h"
#include "ui/panels/kernel/include_dialog.h"
#include "ui/widgets/code_editor.h"
#include "ui/widgets/message_bar.h"
#include "ui/widgets/units.h"

namespace clscope {

std::optional<SavedSource> SavedSource::read(const std::filesystem::path& file) {
  try {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(file, ignored)) return std::nullopt;
    const std::string bytes = read_source_bytes(file);
    return SavedSource{bytes, source_text(bytes, file)};
  } catch (const Error&) {
    return std::nullopt;
  }
}

SourcePane::SourcePane(EngineLink& link, QWidget* parent)
    : QWidget(parent),
      link_(link),
      editor_(new CodeEditor(CodeEditor::Language::OpenClC)),
      notices_(new MessageBar),
      elsewhere_(new MessageBar) {
  editor_->set_placeholder(tr("Type a kernel, drop a .cl file, or pick a sample"));
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(notices_);
  layout->addWidget(editor_, 1);
  layout->addWidget(elsewhere_);
  setFocusProxy(editor_);

  connect(editor_, &CodeEditor::submitted, this, &SourcePane::submitted);
  connect(editor_, &CodeEditor::modified_changed, this, &SourcePane::title_changed);
  settle_.setSingleShot(true);
  settle_.setInterval(150);
  connect(&settle_, &QTimer::timeout, this, [this] {
    watch();
    read_then(document_.file, "change", [this](const SavedSource& now) { take_from_disk(now); });
  });
  const auto changed = [this] {
    if (!settle_.isActive()) settle_.start();
  };
  connect(&watcher_, &QFileSystemWatcher::fileChanged, this, changed);
  connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, changed);
}

void SourcePane::load(const SourceDocument& document) {
  ++generation_;
  document_ = document;
  const std::string& saved = document.saved     ? document.saved->text
                             : document.unsaved ? std::string()
                                                : document.text;
  notices_->clear();
  elsewhere_->clear();
  editor_->set_text(to_qt(saved));
  editor_->replace_text(to_qt(document.text));
  editor_->set_read_only(document.read_only);
  if (!document.unsaved && saved != document.text) {
    notices_->show_message(theme::Tone::Note,
                           tr("This is the text saved with the launch; %1 holds another.").arg(title()));
    notices_->add_button(tr("Use the file"), [this] { reload(); });
  }
  watch();
  Q_EMIT title_changed();
}

SourceDocument SourcePane::document() const {
  SourceDocument document = document_;
  document.text = editor_->text().toStdString();
  return document;
}

QString SourcePane::title() const {
  return to_qt(document_.file.empty() ? document_.name : document_.file.native());
}

bool SourcePane::save() { return document_.file.empty() ? save_as() : save_to(title()); }

bool SourcePane::save_as() {
  QString suggestion = document_.file.empty() ? QFileInfo(title()).fileName() : title();
  if (!suggestion.contains('.')) suggestion += ".cl";
  const QString path = QFileDialog::getSaveFileName(this, tr("Save the kernel"), suggestion,
                                                    tr("OpenCL C (*.cl);;All files (*)"));
  return !path.isEmpty() && save_to(path);
}

bool SourcePane::save_to(const QString& path) {
  const std::filesystem::path file = QFileInfo(path).absoluteFilePath().toStdString();
  SavedSource now{{}, document().text};
  try {
    if (document_.read_only) throw Error("compiled code has no text to save");
    now.bytes = encoded_like(now.text, document_.saved ? document_.saved->bytes : "");
    replace_file(file, now.bytes);
  } catch (const Error& error) {
    notices_->show_error(to_qt(error.what()));
    return false;
  }
  ++generation_;
  document_ = {file.filename(), {}, file, file.parent_path(), std::move(now)};
  notices_->clear();
  editor_->mark_saved();
  watch();
  Q_EMIT title_changed();
  Q_EMIT saved(path);
  return true;
}

bool SourcePane::confirm_discard() {
  if (!editor_->is_modified()) return true;
  QMessageBox question(QMessageBox::Question, tr("Unsaved kernel"),
                       tr("Save the changes to %1?").arg(title()),
                       QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, this);
  question.setTextFormat(Qt::PlainText);
  const int answer = question.exec();
  return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

void SourcePane::mark(const std::vector<Finding>& findings) {
  findings_ = findings;
  elsewhere_->clear();
  const std::string source = document().text;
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
  const int shown = file.isEmpty() ? line : include_line(document().text, file.toStdString());
  if (shown > 0) editor_->go_to(shown, file.isEmpty() ? column : 0);
  editor_->setFocus();
  elsewhere_->clear();
  if (file.isEmpty()) return;
  const std::filesystem::path included = (document_.folder / file.toStdString()).lexically_normal();
  read_then(included, "include", [this, included, line](const SavedSource&) {
    elsewhere_->show_message(theme::Tone::Note,
                             tr("This problem is on line %1 of %2.")
                                 .arg(QString::number(line), to_qt(included.filename().native())));
    elsewhere_->add_button(tr("Edit the file…"), [this, included, line] {
      read_then(included, "include",
                [=, this](const SavedSource& now) { edit_include(included, now, line); });
    });
  });
}

void SourcePane::edit_include(const std::filesystem::path& file, const SavedSource& source, int line) {
  QList<CodeMarker> markers;
  for (const auto& [place, message, warning, count] : findings_) {
    if ((document_.folder / place.file).lexically_normal() == file)
      markers.append({place.line, place.column, 0, to_qt(message), warning});
  }
  auto* dialog = new IncludeDialog(link_, file, source, markers, line, this);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  connect(dialog, &QDialog::accepted, this, &SourcePane::include_saved);
  dialog->open();
}

void SourcePane::read_then(const std::filesystem::path& file, const char* purpose,
                           const std::function<void(const SavedSource&)>& then) {
  link_.run(
      this, {.tag = QStringLiteral("kernel %1 %2").arg(purpose, title()), .aside = true},
      [file](Session&, const Progress&) { return SavedSource::read(file); },
      [this, then, generation = generation_](const std::optional<SavedSource>& source) {
        if (source && generation == generation_) then(*source);
      });
}

// The folder is watched too, since a file that is replaced by a rename leaves the watch.
void SourcePane::watch() {
  if (const QStringList old = watcher_.files() + watcher_.directories(); !old.isEmpty())
    watcher_.removePaths(old);
  for (const std::filesystem::path& path : {document_.file, document_.file.parent_path()}) {
    if (!document_.read_only && QFileInfo::exists(to_qt(path.native())))
      watcher_.addPath(to_qt(path.native()));
  }
}

void SourcePane::take_from_disk(const SavedSource& now) {
  const std::optional<SavedSource> before = std::exchange(document_.saved, now);
  if (before && before->text == now.text) return;
  if (!editor_->is_modified() || now.text == document().text) {
    reload();
    return;
  }
  notices_->show_message(theme::Tone::Warning,
                         tr("%1 changed on disk, and you have unsaved edits.").arg(title()));
  notices_->add_button(tr("Reload"), [this] { reload(); });
  notices_->add_button(tr("Keep mine"), [] {});
}

// As an edit, so that Undo brings the former text back.
void SourcePane::reload() {
  editor_->replace_text(to_qt(document_.saved.value().text));
  editor_->mark_saved();
  notices_->clear();
  Q_EMIT reloaded();
}

}  // namespace clscope
