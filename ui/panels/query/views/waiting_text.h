// What a pane of the Query page says while it has no findings to show.
#pragma once

#include "ui/panels/query/state/exploration.h"

namespace clscope {

inline QString waiting_text(const Exploration& exploration) {
  if (const std::string& reason = exploration.findings().why_no_bounds; !reason.empty())
    return Exploration::tr("This needs bounds, and there are none: %1.").arg(QString::fromStdString(reason));
  switch (exploration.stage()) {
    case Exploration::Stage::Idle:
      return Exploration::tr("Click a column on the left, or type a query and run it.");
    case Exploration::Stage::Failed:
      return Exploration::tr("The query did not run; the message above says why.");
    case Exploration::Stage::Stopped:
      return Exploration::tr("Stopped. Run the query again to go on.");
    case Exploration::Stage::Bounds:
      return Exploration::tr("This comes with the exact answer.");
    default:
      return Exploration::tr("Working…");
  }
}

}  // namespace clscope
