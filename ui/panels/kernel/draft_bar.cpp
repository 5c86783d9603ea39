#include "ui/panels/kernel/draft_bar.h"

#include "engine/job/error.h"
#include "ui/widgets/units.h"

namespace clscope {

DraftBar::DraftBar() { thread_.setMaxThreadCount(1); }

void DraftBar::keep(Launch draft) {
  // Beyond this, a draft keeps the text without the launch's data, since it is written while the user types.
  constexpr std::size_t kMostData = 2 << 20;
  std::size_t bytes = 0;
  std::erase_if(draft.data, [&](const auto& entry) { return (bytes += entry.second.size()) > kMostData; });
  thread_.start([this, draft = std::move(draft)] {
    try {
      store_.keep(draft);
    } catch (const Error& error) {
      const QString message = tr("Unsaved text cannot be kept against a crash: %1").arg(to_qt(error.what()));
      QMetaObject::invokeMethod(this, [this, message] { Q_EMIT keeping_failed(message); });
    }
  });
}

void DraftBar::discard() {
  thread_.start([this] { store_.discard(); });
}

void DraftBar::offer_orphan() {
  thread_.start([this] {
    if (std::optional<Launch> draft = store_.claim_orphan())
      QMetaObject::invokeMethod(this, [this, draft = std::move(*draft)] { offer(draft); });
  });
}

void DraftBar::drop_orphan() {
  thread_.start([this] { store_.discard_orphan(); });
  offer_orphan();
}

void DraftBar::offer(const Launch& draft) {
  const ProgramCode& first = draft.programs.front();
  show_message(theme::Tone::Warning,
               tr("clscope ended with unsaved changes to %1.")
                   .arg(to_qt(first.file.empty() ? first.main.routine : first.file.native())));
  add_button(tr("Restore"), [this, draft] { Q_EMIT restore_wanted(draft); });
  add_button(tr("Discard"), [this] { drop_orphan(); });
  Q_EMIT offered();
}

}  // namespace clscope
