// Keeps the Query page's work against a crash, brings it back at the next start, and says what happened.
#pragma once

#include <QTimer>

#include "ui/engine_link.h"
#include "ui/panels/query/state/workspace_draft.h"
#include "ui/widgets/message_bar.h"

namespace clscope {

class RecoveryBar : public MessageBar {
  Q_OBJECT

 public:
  RecoveryBar(EngineLink& link, std::function<Workspace()> current);
  ~RecoveryBar() override;  // the window ends in good order, so its draft goes

  // Nothing is kept or looked for before this.
  void start();
  // What the user types is kept within a moment, whether it is run or not.
  void note_change();
  // Once the tables of a restored workspace have loaded.
  void end_restoring();

 Q_SIGNALS:
  // `run` is false where the query may be what ended the last window.
  void restore_wanted(const clscope::Workspace& workspace, bool run);
  void attention_wanted();

 private:
  struct Orphan;

  EngineLink::Guard guard();
  void look_for_orphan();
  void announce(const Orphan& orphan);
  void restore(const Orphan& orphan);

  EngineLink& link_;
  std::function<Workspace()> current_;
  std::shared_ptr<WorkspaceDraft> draft_;
  QTimer typing_;
  std::uint64_t number_ = 0;
  bool restoring_ = false;  // the draft is then left as it is, since the page has only part of it
  bool has_warned_ = false;
};

}  // namespace clscope
