#include "ui/panels/kernel/kernel_jobs.h"

#include <algorithm>

#include "engine/job/cancel_relay.h"
#include "engine/job/stopwatch.h"
#include "engine/query/query_engine.h"
#include "engine/workbench/arguments/defaults.h"
#include "engine/workbench/arguments/launch_of.h"
#include "engine/workbench/arguments/recording_of.h"
#include "engine/workbench/files/launch_file.h"
#include "engine/workbench/kernel_process.h"
#include "engine/workbench/results/printed_text.h"
#include "engine/workbench/simulator.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

const char* const kKernelTag = "kernel";
constexpr int kPauseMilliseconds = 5000;

std::vector<LoadedColumn> loaded_columns(Session& session, const Progress& /*progress*/) {
  std::vector<LoadedColumn> columns;
  for (const auto& [name, table, origin] : session.queries_without_devices().tables()) {
    for (std::size_t index = 0; index < table->columns.size(); ++index) {
      const Column& column = table->columns[index];
      if (column.type != Type::Text) columns.push_back({name + "." + column.name, table, index});
    }
  }
  return columns;
}

bool is_tuning(KernelWork work) { return work == KernelWork::Sweep || work == KernelWork::Tune; }

KernelOutcome carry_out_tuning(const KernelRequest& request, Session& session, Workbench& bench,
                               const DeviceInfo& device, const Progress& job,
                               const std::function<void(const TuneResult&)>& show) {
  constexpr double kMillisecondsBetweenViews = 100;
  const CancelRelay relay(job, bench.progress());
  Stopwatch since_shown;
  const auto on_change = [&](const TuneResult& so_far) {
    if (so_far.trials.size() > 16 && since_shown.milliseconds() < kMillisecondsBetweenViews) return;
    show(so_far);
    since_shown = {};
  };
  Tuned tuned =
      tune(bench, session.cache(), request.launch, device, {request.plan, find_oclgrind(), job, on_change});
  return {.work = request.work, .tuning = std::make_shared<TuneResult>(std::move(tuned.result))};
}

KernelOutcome carry_out(const KernelRequest& request, Session& session, Workbench& bench,
                        const DeviceInfo& device) {
  if (request.work == KernelWork::Build) {
    bench.build(request.launch, device);
    return {request.work};
  }
  const Workbench::Prepared prepared = bench.prepare(request.launch, device);
  KernelOutcome outcome{request.work, prepared.launch, nullptr, files_read_by(prepared.launch)};
  if (request.work == KernelWork::Profile) {
    outcome.profile = std::make_shared<LaunchProfile>(
        profile(session, bench, prepared, device, {find_oclgrind(), request.given, true}));
    return outcome;
  }
  RunRequest run{.compare = request.compare, .every_step = true};
  if (request.work == KernelWork::Check) run.check = {find_oclgrind(), request.groups};
  outcome.run = std::make_shared<RunResult>(perform(bench, prepared.recording, device, run));
  std::ranges::copy(prepared.warnings, std::back_inserter(outcome.run->warnings));
  return outcome;
}

// A launch that does not run yet is saved as it stands, unless that would lose a part of it.
Launch ready_to_save(Launch launch, const std::vector<ProgramOutline>& outlines, bool self_contained,
                     ArraySources sources) {
  bool needs_data = self_contained;
  for_each_text(launch, [&](const std::string& text) { needs_data = needs_data || reads_column(text); });
  try {
    if (outlines.empty()) throw Error("the launch's data can be saved with it only once its source builds");
    launch = settled(launch, outlines);
    return embedded(launch, recording_of(launch, outlines, sources),
                    self_contained ? Embed::Everything : Embed::WhatWouldBeLost);
  } catch (const Error&) {
    if (needs_data || sources.progress.cancelled()) throw;
    return launch;
  }
}

QString title_of(const KernelRequest& request) {
  // The stage beside the title already says "Building" or "Running".
  const std::array titles{QStringLiteral("%1"),           QStringLiteral("%1"),
                          KernelJobs::tr("Checking %1"),  KernelJobs::tr("Sweeping %1"),
                          KernelJobs::tr("Comparing %1"), KernelJobs::tr("Profiling %1"),
                          KernelJobs::tr("Tuning %1")};
  return titles.at(static_cast<std::size_t>(request.work))
      .arg(to_qt(request.launch.programs[0].main.routine));
}

}  // namespace

KernelJobs::KernelJobs(EngineLink& link, QObject* parent)
    : QObject(parent),
      link_(link),
      processes_(std::make_shared<KernelProcesses>(link.session().console(), link.session().cache())) {
  pause_.setSingleShot(true);
  pause_.setInterval(kPauseMilliseconds);
  connect(&pause_, &QTimer::timeout, this, &KernelJobs::store_binaries);
}

void KernelJobs::start(const KernelRequest& request) {
  set_running(true);
  search_ = is_tuning(request.work) ? std::optional(Progress()) : std::nullopt;
  with_columns(request.launch, kKernelTag, [=, this](const Columns& columns) {
    const auto job = [=, this, link = &link_, processes = processes_, search = search_](
                         Session& session, const Progress& progress) {
      const DeviceInfo device = session.active_devices(progress).front();
      const Progress own([&](std::string_view stage, double fraction) { progress.report(stage, fraction); });
      std::optional<CancelRelay> stop;
      if (search) stop.emplace(*search, own);
      Workbench bench(session.console(), session.cache(), search ? own : progress, processes);
      bench.columns = columns;
      std::shared_ptr<PrintedText> text;
      bench.on_printf = [&text](std::string_view more) { text->append(more); };
      bench.on_launch = [&] {
        text = std::make_shared<PrintedText>();
        link->post(progress, [this, text] { Q_EMIT launched(text); });
      };
      bench.on_built = [&](const std::vector<ProgramOutline>& outlines) {
        link->post(progress, [this, outlines, programs = request.launch.programs] {
          Q_EMIT built(outlines, programs);
        });
      };
      if (!search) return carry_out(request, session, bench, device);
      return carry_out_tuning(request, session, bench, device, progress, [&](const TuneResult& so_far) {
        link->post(progress,
                   [this, copy = std::make_shared<const TuneResult>(so_far)] { Q_EMIT tuned(copy); });
      });
    };
    link_.run(
        this, {kKernelTag, title_of(request), true}, job,
        [this](const KernelOutcome& outcome) {
          set_running(false);
          Q_EMIT finished(outcome);
        },
        [this](const Failure& failure) {
          set_running(false);
          Q_EMIT failed(failure);
        });
  });
}

void KernelJobs::stop() {
  if (search_ && !search_->cancelled()) return search_->cancel();
  link_.cancel(kKernelTag);
}

void KernelJobs::abandon() {
  link_.discard(kKernelTag);
  set_running(false);
}

void KernelJobs::store_binaries() {
  if (sender() != &pause_ && !pause_.isActive()) return;
  pause_.stop();
  link_.run(
      this, {.aside = true},
      [processes = processes_](Session&, const Progress& progress) { processes->store_binaries(progress); },
      [] {}, [](const Failure&) {});
}

void KernelJobs::save_launch(const Launch& launch, const std::vector<ProgramOutline>& outlines,
                             const QString& path, bool self_contained) {
  with_columns(launch, {}, [=, this](const Columns& columns) {
    const auto job = [=, file = path.toStdString()](Session&, const Progress& progress) {
      const ArraySources sources{
          .folder = launch.data_folder, .columns = columns, .data = launch.data, .progress = progress};
      clscope::save_launch(ready_to_save(launch, outlines, self_contained, sources), file);
    };
    link_.run(
        this, {.title = tr("Saving the launch"), .aside = true}, job,
        [this, path, launch] { Q_EMIT launch_saved(path, launch); },
        [this](const Failure& failure) { Q_EMIT save_failed(failure.message); });
  });
}

void KernelJobs::list_columns() {
  link_.run(this, {.tag = "kernel columns"}, &loaded_columns, [this](const Columns& columns) {
    QStringList names;
    for (const LoadedColumn& column : columns) names << to_qt(column.name);
    Q_EMIT columns_listed(names);
  });
}

void KernelJobs::with_columns(const Launch& launch, const QString& tag,
                              const std::function<void(Columns)>& then) {
  bool names_column = false;
  for_each_text(launch, [&](const std::string& text) { names_column = names_column || reads_column(text); });
  if (!names_column) {
    then({});
    return;
  }
  link_.run(this, {.tag = tag}, &loaded_columns, then, [this](const Failure& failure) {
    set_running(link_.is_running(kKernelTag));
    Q_EMIT failed(failure);
  });
}

void KernelJobs::set_running(bool running) {
  if (std::exchange(running_, running) == running) return;
  running ? pause_.stop() : pause_.start();
  Q_EMIT running_changed(running);
}

}  // namespace clscope
