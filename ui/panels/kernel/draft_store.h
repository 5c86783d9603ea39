// Keeps a copy of unsaved kernel text, and finds the copies that a crashed window left behind.
#pragma once

#include <QString>
#include <memory>
#include <optional>

#include "engine/launch/launch.h"

class QLockFile;

namespace clscope {

// Each window has a draft of its own under the user's state folder, locked for as long as it lives.
class DraftStore {
 public:
  DraftStore();
  ~DraftStore();  // leaves the draft, if there still is one
  DraftStore(const DraftStore&) = delete;
  DraftStore& operator=(const DraftStore&) = delete;

  void keep(const Launch& launch);  // throws Error
  void discard();

  // The newest draft without a living window. It stays on disk, and is this store's until it is discarded.
  std::optional<Launch> claim_orphan();
  void discard_orphan();

 private:
  QString file_;
  QString orphan_;
  std::unique_ptr<QLockFile> lock_;
  std::unique_ptr<QLockFile> orphan_lock_;
};

}  // namespace clscope
