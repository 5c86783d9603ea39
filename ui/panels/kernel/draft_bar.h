// Keeps the Kernel page's unsaved text against a crash, and offers what an earlier crash left.
#pragma once

#include <QThreadPool>

#include "ui/panels/kernel/draft_store.h"
#include "ui/widgets/message_bar.h"

namespace clscope {

class DraftBar : public MessageBar {
  Q_OBJECT

 public:
  DraftBar();

  void keep(Launch draft);
  void discard();
  // Shows the next draft that no running window owns, if there is one.
  void offer_orphan();
  // The one on offer has been restored or refused.
  void drop_orphan();

 Q_SIGNALS:
  void offered();
  void restore_wanted(const clscope::Launch& draft);
  void keeping_failed(const QString& message);

 private:
  void offer(const Launch& draft);

  DraftStore store_;
  QThreadPool thread_;  // alone uses `store_`, in the order of asking
};

}  // namespace clscope
