#include "ui/panels/kernel/draft_store.h"

#include <QDir>
#include <QLockFile>
#include <QUuid>

#include "engine/system/files/file_replacement.h"
#include "engine/system/files/mapped_file.h"
#include "engine/system/files/paths.h"
#include "engine/workbench/files/launch_file.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

std::filesystem::path draft_folder() { return state_folder() / "drafts"; }

// Null where a living process holds it.
std::unique_ptr<QLockFile> lock_of(const QString& draft) {
  auto lock = std::make_unique<QLockFile>(draft + ".lock");
  lock->setStaleLockTime(0);
  return lock->tryLock() ? std::move(lock) : nullptr;
}

}  // namespace

DraftStore::DraftStore()
    : file_(QDir(to_qt(draft_folder().native()))
                .filePath(QUuid::createUuid().toString(QUuid::Id128) + to_qt(kLaunchExtension))) {}

DraftStore::~DraftStore() = default;

void DraftStore::keep(const Launch& launch) {
  create_private_folder(draft_folder());
  if (!lock_) lock_ = lock_of(file_);
  replace_file(file_.toStdString(), launch_json(launch, draft_folder()), Durable::No);
}

void DraftStore::discard() {
  QFile::remove(file_);
  lock_.reset();
}

std::optional<Launch> DraftStore::claim_orphan() {
  const QDir folder(to_qt(draft_folder().native()));
  for (const QFileInfo& draft :
       folder.entryInfoList({"*" + to_qt(kLaunchExtension)}, QDir::Files, QDir::Time)) {
    orphan_ = draft.filePath();
    orphan_lock_ = lock_of(orphan_);
    try {
      if (orphan_lock_) return launch_from_json(read_file(orphan_.toStdString()), draft_folder());
    } catch (const Error&) {
      orphan_lock_.reset();  // a newer clscope's draft is left for that one
    }
  }
  return std::nullopt;
}

void DraftStore::discard_orphan() {
  if (orphan_lock_) QFile::remove(orphan_);
  orphan_lock_.reset();
}

}  // namespace clscope
