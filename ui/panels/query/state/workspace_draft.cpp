#include "ui/panels/query/state/workspace_draft.h"

#include <QDir>
#include <QUuid>

#include "engine/system/files/file_replacement.h"
#include "engine/system/files/paths.h"
#include "engine/text/json_fields.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

namespace fs = std::filesystem;

fs::path draft_folder() { return state_folder() / "drafts"; }

// A pipe cannot be read again.
bool can_be_loaded_again(const TableSource& table) {
  return !table.name.empty() && std::ranges::all_of(table.files, [](const fs::path& file) {
    std::error_code ignored;
    return file.is_absolute() && !fs::is_other(file, ignored) && !file.native().starts_with("/dev/fd/");
  });
}

void describe_note(JsonFields fields, WorkspaceDraft::Note& note) {
  fields.converted("devices", note.devices, std::mem_fn(&QString::toStdString), to_qt);
  fields("restoring", note.restoring);
}

}  // namespace

WorkspaceDraft::WorkspaceDraft(fs::path file)
    : file_(std::move(file)), lock_(to_qt(file_.native()) + ".lock") {
  lock_.setStaleLockTime(0);
}

WorkspaceDraft::WorkspaceDraft()
    : WorkspaceDraft(draft_folder() /
                     (QUuid::createUuid().toString(QUuid::Id128) + '.' + kWorkspaceSuffix).toStdString()) {}

std::shared_ptr<WorkspaceDraft> WorkspaceDraft::claim_orphan() {
  const QDir folder(to_qt(draft_folder().native()));
  for (const QFileInfo& found :
       folder.entryInfoList({QString("*.") + kWorkspaceSuffix}, QDir::Files, QDir::Time)) {
    std::shared_ptr<WorkspaceDraft> draft(new WorkspaceDraft(found.filePath().toStdString()));
    if (draft->lock_.tryLock()) return draft;
  }
  return nullptr;
}

fs::path WorkspaceDraft::note_file() const { return file_.native() + ".note"; }

bool WorkspaceDraft::keep(Workspace workspace, std::uint64_t number) {
  const std::scoped_lock lock(mutex_);
  if (is_discarded_ || number < number_) return true;
  number_ = number;
  std::erase_if(workspace.tables, std::not_fn(can_be_loaded_again));
  const bool is_empty = workspace.tables.empty() && workspace.question.query.empty();
  std::string json = is_empty ? "" : workspace_json(workspace, file_);
  if (json == written_) return true;
  try {
    create_private_folder(file_.parent_path());
    if (!lock_.isLocked() && !lock_.tryLock()) return false;
    if (std::error_code ignored; is_empty) {
      fs::remove(file_, ignored);
    } else {
      replace_file(file_, json, Durable::No);
    }
  } catch (const Error&) {
    return false;
  }
  written_ = std::move(json);
  return true;
}

void WorkspaceDraft::write_note(Note note) {
  const std::scoped_lock lock(mutex_);
  if (is_discarded_ || !lock_.isLocked()) return;
  if (QFile file(note_file()); note.devices.isEmpty() && !note.restoring) {
    file.remove();
  } else if (file.open(QIODevice::WriteOnly)) {
    OrderedJson json{{"version", 1}};
    describe_note(JsonFields(json), note);
    file.write(json_text(json).c_str());
  }
}

WorkspaceDraft::Note WorkspaceDraft::read_note() const {
  QFile file(note_file());
  if (!file.open(QIODevice::ReadOnly)) return {};
  Note note;
  try {
    describe_note({parse_json(file.readAll().toStdString()), 0}, note);
  } catch (const std::exception&) {  // the crash cut it short
  }
  return note;
}

void WorkspaceDraft::discard() {
  const std::scoped_lock lock(mutex_);
  is_discarded_ = true;
  if (!lock_.isLocked()) return;
  std::error_code ignored;
  for (const fs::path& file : {file_, note_file()}) fs::remove(file, ignored);
  lock_.unlock();
}

}  // namespace clscope
