// A copy of the Query page's workspace that outlives a crash, with a note of what the worker was doing.
#pragma once

#include <QLockFile>
#include <memory>
#include <mutex>

#include "ui/panels/query/state/workspace.h"

namespace clscope {

// Each window has one under the user's state folder, locked for as long as the window lives. Any thread may
// call these. None fails: a full disk must not stop a query.
class WorkspaceDraft {
 public:
  // What a window that ended was doing.
  struct Note {
    QString devices;         // that a job was using; empty where none ran
    bool restoring = false;  // it was bringing back this very draft
  };

  WorkspaceDraft();
  // The newest draft without a living window, or null. It stays on disk until it is discarded.
  static std::shared_ptr<WorkspaceDraft> claim_orphan();

  const std::filesystem::path& file() const { return file_; }

  // Of two calls, that with the higher `number` counts. False where it could not be written.
  bool keep(Workspace workspace, std::uint64_t number);
  void write_note(Note note);
  Note read_note() const;
  // For good: later calls write nothing.
  void discard();

 private:
  explicit WorkspaceDraft(std::filesystem::path file);
  std::filesystem::path note_file() const;

  std::filesystem::path file_;
  std::mutex mutex_;
  QLockFile lock_;
  std::string written_;
  std::uint64_t number_ = 0;
  bool is_discarded_ = false;
};

}  // namespace clscope
