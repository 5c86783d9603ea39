#include "ui/panels/kernel/include_dialog.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QMessageBox>
#include <QPushButton>
#include <QShortcut>

#include "engine/system/files/file_replacement.h"
#include "engine/text/encoding.h"
#include "engine/workbench/files/source_file.h"
#include "ui/engine_link.h"
#include "ui/widgets/message_bar.h"
#include "ui/widgets/units.h"

namespace clscope {

IncludeDialog::IncludeDialog(EngineLink& link, std::filesystem::path file, SavedSource source,
                             const QList<CodeMarker>& markers, int line, QWidget* parent)
    : QDialog(parent),
      link_(link),
      file_(std::move(file)),
      on_disk_(std::move(source)),
      editor_(new CodeEditor(CodeEditor::Language::OpenClC)),
      messages_(new MessageBar) {
  setWindowTitle(to_qt(file_.native()));
  auto* buttons = new QDialogButtonBox;
  buttons->addButton(tr("Save and build"), QDialogButtonBox::AcceptRole);
  buttons->addButton(tr("Cancel"), QDialogButtonBox::RejectRole);
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(editor_, &CodeEditor::submitted, this, &QDialog::accept);
  new QShortcut(QKeySequence::Save, this, this, &QDialog::accept);
  new QShortcut(QKeySequence::Find, this, editor_, &CodeEditor::show_find);
  auto* layout = new QVBoxLayout(this);
  layout->addWidget(editor_, 1);
  layout->addWidget(messages_);
  layout->addWidget(buttons);
  resize(760, 480);
  editor_->set_text(to_qt(on_disk_.text));
  editor_->setFocus();
  // Messages are wrapped to the editor's width, which is known once the dialog shows.
  QMetaObject::invokeMethod(
      editor_,
      [this, markers, line] {
        editor_->set_markers(markers);
        editor_->go_to(line);
      },
      Qt::QueuedConnection);
}

void IncludeDialog::accept() {
  if (!editor_->is_modified()) return QDialog::accept();
  link_.run(
      this, {.tag = "kernel include", .aside = true},
      [file = file_, known = on_disk_, text = editor_->text().toStdString()](Session&, const Progress&) {
        std::optional<SavedSource> now = SavedSource::read(file);
        if (now && now->bytes != known.bytes) return now;
        replace_file(file, encoded_like(text, known.bytes));
        return std::optional<SavedSource>();
      },
      [this](const std::optional<SavedSource>& changed) {
        if (!changed) return QDialog::accept();
        on_disk_ = *changed;
        messages_->show_message(theme::Tone::Warning,
                                tr("The file changed on disk. Save again to overwrite it."));
      },
      [this](const Failure& failure) { messages_->show_error(failure.message); });
}

void IncludeDialog::reject() {
  if (editor_->is_modified() && QMessageBox::question(this, tr("Unsaved file"), tr("Discard the changes?"),
                                                      QMessageBox::Discard | QMessageBox::Cancel,
                                                      QMessageBox::Cancel) != QMessageBox::Discard) {
    return;
  }
  QDialog::reject();
}

}  // namespace clscope
