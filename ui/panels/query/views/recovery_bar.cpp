#include "ui/panels/query/views/recovery_bar.h"

#include <QScopeGuard>

#include "ui/device_choice.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr int kTypingMilliseconds = 500;

QString what_happened(const WorkspaceDraft::Note& note) {
  if (note.devices.isEmpty()) return RecoveryBar::tr("clscope ended unexpectedly.");
  return RecoveryBar::tr(
             "clscope crashed or was ended during a query on %1. If it crashed, that driver is the likely "
             "cause; Ctrl+D chooses another device.")
      .arg(note.devices);
}

}  // namespace

struct RecoveryBar::Orphan {
  std::shared_ptr<WorkspaceDraft> draft;
  WorkspaceDraft::Note note;
  Workspace workspace;
  QString failure;
};

RecoveryBar::RecoveryBar(EngineLink& link, std::function<Workspace()> current)
    : link_(link), current_(std::move(current)) {
  setObjectName("query_recovery");
  typing_.setSingleShot(true);
  typing_.setInterval(kTypingMilliseconds);
  connect(&typing_, &QTimer::timeout, this, [this] {
    if (restoring_) return;
    link_.run(
        this, {.aside = true},
        [draft = draft_, workspace = current_(), number = ++number_](Session&, const Progress&) {
          return draft->keep(workspace, number);
        },
        [this](bool kept) {
          if (kept || std::exchange(has_warned_, true)) return;
          show_message(theme::Tone::Warning,
                       tr("This workspace is not kept against a crash: %1 cannot be written.")
                           .arg(to_qt(draft_->file().parent_path().native())));
        });
  });
}

RecoveryBar::~RecoveryBar() {
  if (!draft_) return;
  link_.guard_worker_jobs({});
  if (!restoring_) draft_->discard();
}

void RecoveryBar::start() {
  if (draft_) return;
  draft_ = std::make_shared<WorkspaceDraft>();
  link_.guard_worker_jobs([this] { return guard(); });
  look_for_orphan();
}

void RecoveryBar::note_change() {
  if (draft_ && !typing_.isActive()) typing_.start();
}

void RecoveryBar::end_restoring() {
  if (std::exchange(restoring_, false)) note_change();
}

EngineLink::Guard RecoveryBar::guard() {
  QStringList devices;
  for (const DeviceInfo& device : link_.devices().active())
    devices << QStringLiteral("%1 (%2)").arg(to_qt(device.name), to_qt(device.platform));
  const WorkspaceDraft::Note note{devices.isEmpty() ? tr("the chosen device") : devices.join(", "),
                                  restoring_};
  return
      [draft = draft_, workspace = current_(), number = ++number_, note](const std::function<void()>& job) {
        if (!note.restoring) draft->keep(workspace, number);
        draft->write_note(note);
        const auto ended = qScopeGuard([&] { draft->write_note({.restoring = note.restoring}); });
        job();
      };
}

void RecoveryBar::look_for_orphan() {
  link_.run(
      this, {.aside = true},
      [](Session&, const Progress& progress) {
        Orphan orphan{WorkspaceDraft::claim_orphan()};
        if (!orphan.draft) return orphan;
        orphan.note = orphan.draft->read_note();
        try {
          orphan.workspace = read_workspace(orphan.draft->file(), progress);
        } catch (const Error& error) {
          orphan.failure = error.what();
        }
        return orphan;
      },
      [this](const Orphan& orphan) {
        if (orphan.draft) announce(orphan);
      });
}

// It comes back by itself, unless that would replace newer work or has itself crashed before.
void RecoveryBar::announce(const Orphan& orphan) {
  const Workspace now = current_();
  const bool is_blank = now.tables.empty() && now.question.query.empty();
  if (is_blank) Q_EMIT attention_wanted();
  if (is_blank && orphan.failure.isEmpty() && !orphan.note.restoring) return restore(orphan);
  show_message(theme::Tone::Warning,
               what_happened(orphan.note) + ' ' +
                   (orphan.failure.isEmpty() ? tr("Its workspace was kept.") : orphan.failure));
  if (orphan.failure.isEmpty()) add_button(tr("Restore"), [this, orphan] { restore(orphan); });
  add_button(tr("Discard"), [this, draft = orphan.draft] {
    link_.run(
        this, {.aside = true}, [draft](Session&, const Progress&) { draft->discard(); },
        [this] { look_for_orphan(); });
  });
}

void RecoveryBar::restore(const Orphan& orphan) {
  link_.run(
      this, {.aside = true},
      [own = std::exchange(draft_, orphan.draft)](Session&, const Progress&) { own->discard(); }, [] {});
  restoring_ = true;
  const bool run = orphan.note.devices.isEmpty();
  show_message(theme::Tone::Warning,
               what_happened(orphan.note) + ' ' +
                   (run ? tr("Your tables and your query are back.")
                        : tr("Your tables and your query are back; the query was not run again.")));
  Q_EMIT restore_wanted(orphan.workspace, run);
}

}  // namespace clscope
