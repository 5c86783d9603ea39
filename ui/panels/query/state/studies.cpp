#include "ui/panels/query/state/studies.h"

#include <algorithm>

#include "engine/devices/measure/bandwidth.h"
#include "ui/panels/query/state/query_steps.h"

namespace clscope {
namespace {

constexpr auto kStudyTag = "query.study";
constexpr std::size_t kMostStudiedGroups = 50;

// Every width at first, where the bounds move most.
int next_width(int bits, int full_bits) { return std::min(full_bits, bits + (bits < 16 ? 1 : bits / 8)); }

// Measured once for each device, and remembered.
void add_bandwidth(QueryProfile& profile, Session& session, const Progress& progress) {
  const std::vector<DeviceInfo> devices = session.active_devices(progress);
  for (const DeviceInfo& device : devices) {
    profile.devices += (profile.devices.isEmpty() ? "" : " and ") + QString::fromStdString(device.name);
  }
  try {
    double sum = 0;
    for (const DeviceInfo& device : devices)
      sum += quick_bandwidth(session.cache(), *session.context_of(device), device, progress);
    profile.bandwidth = sum;
  } catch (const Error&) {
    progress.throw_if_cancelled();  // otherwise the view says that it is unknown
  }
}

}  // namespace

Studies::Studies(EngineLink& link, Exploration& exploration, QObject* parent)
    : QObject(parent), link_(link), exploration_(exploration) {
  connect(&exploration, &Exploration::asked, this, &Studies::reset);
  connect(&exploration, &Exploration::findings_changed, this, &Studies::start_what_is_due);
}

void Studies::reset() {
  link_.discard(kStudyTag);
  convergence_.clear();
  profile_.reset();
  started_.reset();
  converged_ = false;
  problem_.clear();
}

void Studies::start_what_is_due() {
  const QueryView view = exploration_.question().view;
  const Exploration::Stage stage = exploration_.stage();
  const bool settled = stage == Exploration::Stage::Exact ||
                       (stage == Exploration::Stage::Bounds && !exploration_.question().exact);
  if (const Findings& findings = exploration_.findings(); !findings.why_no_bounds.empty()) {
    profile_ = QueryProfile{.exact = findings.result->answer.operators};
  } else if (settled && std::exchange(started_, view) != view) {
    link_.discard(kStudyTag);
    problem_.clear();
    if (view == QueryView::Convergence && !converged_) converge();
    if (view == QueryView::Explain && !profile_) explain();
  }
  Q_EMIT changed();
}

void Studies::converge() {
  convergence_.clear();
  link_.run(
      this, {kStudyTag, tr("Finding the bounds at each width")},
      [this, &link = link_, query = exploration_.findings().query](Session& session,
                                                                   const Progress& progress) {
        for (int bits = 1;;) {
          Bounds step = session.queries(progress).bounds(query, bits, progress, kMostStudiedGroups);
          const int full_bits = step.full_bits;
          link.post(progress, [this, step = std::move(step)] {
            convergence_.push_back(step);
            Q_EMIT changed();
          });
          if (bits >= full_bits) return;
          bits = next_width(bits, full_bits);
        }
      },
      [this] { converged_ = true; }, [this](const Failure& failure) { fail(failure); });
}

void Studies::explain() {
  link_.run(
      this, {kStudyTag, tr("Timing each operator")},
      [question = exploration_.question()](Session& session, const Progress& progress) {
        QueryEngine& engine = session.queries(progress);
        const ScopedSetting profiling(engine, &QuerySettings::profile, true);
        QueryProfile profile{question.bits, engine.bounds(question.query, question.bits, progress).operators};
        if (question.exact) profile.exact = engine.answer(question.query, progress).operators;
        add_bandwidth(profile, session, progress);
        return profile;
      },
      [this](QueryProfile profile) {
        profile_ = std::move(profile);
        Q_EMIT changed();
      },
      [this](const Failure& failure) { fail(failure); });
}

void Studies::fail(const Failure& failure) {
  problem_ = failure.cancelled ? tr("Stopped. Run the query again to go on.") : failure.message;
  Q_EMIT changed();
}

}  // namespace clscope
