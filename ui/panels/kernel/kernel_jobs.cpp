#include "ui/panels/kernel/kernel_jobs.h"

#include <algorithm>

#include "engine/query/query_engine.h"
#include "engine/workbench/arguments/defaults.h"
#include "engine/workbench/launch_file.h"
#include "engine/workbench/results/printed_text.h"
#include "engine/workbench/workbench.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

const char* const kTag = "kernel";

std::vector<LoadedColumn> loaded_columns(Session& session, const Progress& /*progress*/) {
  std::vector<LoadedColumn> columns;
  for (const auto& [name, table] : session.queries_without_devices().tables()) {
    for (std::size_t index = 0; index < table->columns.size(); ++index) {
      const Column& column = table->columns[index];
      if (column.type != Type::Text) columns.push_back({name + "." + column.name, table, index});
    }
  }
  return columns;
}

KernelOutcome perform(KernelWork work, Workbench& bench, const Launch& launch, const DeviceInfo& device,
                      const CompareRequest& compare, const Progress& progress) {
  KernelOutcome outcome{work};
  if (work == KernelWork::Build) {
    bench.build(launch, device);
  } else if (work == KernelWork::Sweep) {
    bench.sweep(launch, device);
  } else {
    outcome.run = std::make_shared<RunResult>(
        work == KernelWork::Check ? bench.check(launch, device, find_oclgrind()) : bench.run(launch, device));
  }
  if (work != KernelWork::Compare) return outcome;
  bench.on_built = {};
  bench.on_launch = {};
  bench.on_printf = {};
  ArraySources sources{.folder = launch.data_folder, .columns = bench.columns, .progress = progress};
  outcome.comparison = std::make_shared<Comparison>(
      compare.device ? compare_runs(*outcome.run, bench.run(launch, *compare.device), compare.tolerance)
                     : compare_with_expected(*outcome.run, compare.expected, compare.tolerance, sources));
  std::ranges::copy(sources.warnings, std::back_inserter(outcome.run->warnings));
  return outcome;
}

QString title_of(KernelWork work, const Launch& launch) {
  // The stage beside the title already says "Building" or "Running".
  const std::array titles{QStringLiteral("%1"), QStringLiteral("%1"), KernelJobs::tr("Checking %1"),
                          KernelJobs::tr("Sweeping %1"), KernelJobs::tr("Comparing %1")};
  return titles.at(static_cast<std::size_t>(work)).arg(to_qt(launch.program.routine));
}

}  // namespace

KernelJobs::KernelJobs(EngineLink& link, QObject* parent) : QObject(parent), link_(link) {}

void KernelJobs::start(KernelWork work, const Launch& launch, const CompareRequest& compare) {
  set_running(true);
  Launch asked = launch;
  for (const auto& [name, text] : compare.expected) asked.arguments["expected " + name] = text;
  with_columns(asked, kTag, [=, this](const Columns& columns) {
    const auto bench = std::make_shared<std::optional<Workbench>>();
    // Storing a binary takes about as long as its build, so it waits until the result is shown.
    const auto end = [this, bench] {
      if (*bench)
        link_.run(
            this, {.aside = true},
            [bench](Session&, const Progress& progress) { (*bench)->store_binaries(progress); }, [] {},
            [](const Failure&) {});
      set_running(false);
    };
    const auto job = [=, this, link = &link_](Session& session, const Progress& progress) {
      const DeviceInfo device = session.active_devices(progress).front();
      Workbench& workbench = bench->emplace(session.console(), session.cache(), progress);
      workbench.columns = columns;
      const auto text = std::make_shared<PrintedText>();
      workbench.on_printf = [text](std::string_view more) { text->append(more); };
      workbench.on_launch = [&] { link->post(progress, [this, text] { Q_EMIT launched(text); }); };
      workbench.on_built = [&](const ProgramOutline& outline) {
        link->post(progress, [this, outline, program = launch.program] { Q_EMIT built(outline, program); });
      };
      workbench.on_sweep_point = [&](const SweepResult& so_far) {
        link->post(progress, [this, so_far] { Q_EMIT swept(so_far); });
      };
      return perform(work, workbench, launch, device, compare, progress);
    };
    link_.run(
        this, {kTag, title_of(work, launch), true}, job,
        [this, end](const KernelOutcome& outcome) {
          end();
          Q_EMIT finished(outcome);
        },
        [this, end](const Failure& failure) {
          end();
          Q_EMIT failed(failure);
        });
  });
}

void KernelJobs::stop() { link_.cancel(kTag); }

void KernelJobs::abandon() {
  link_.discard(kTag);
  set_running(false);
}

void KernelJobs::save_launch(const Launch& launch, const std::optional<ProgramOutline>& outline,
                             const QString& path) {
  with_columns(launch, {}, [=, this](const Columns& columns) {
    const auto job = [launch, outline, columns, file = path.toStdString()](Session&,
                                                                           const Progress& progress) {
      Launch whole = launch;
      if (outline && !outline->kernels.empty()) {
        whole = settled(launch, *outline);
        ArraySources sources{.columns = columns, .progress = progress};
        whole = with_columns_in_files(whole, outline->kernel(whole.kernel), sources, file);
      }
      clscope::save_launch(whole, file);
    };
    link_.run(
        this, {.aside = true}, job, [this, path] { Q_EMIT launch_saved(path); },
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
  const auto names_column = [](const auto& argument) {
    return argument.second.find("column:") != std::string::npos;
  };
  if (std::ranges::none_of(launch.arguments, names_column)) {
    then({});
    return;
  }
  link_.run(this, {.tag = tag}, &loaded_columns, then, [this](const Failure& failure) {
    set_running(link_.is_running(kTag));
    Q_EMIT failed(failure);
  });
}

void KernelJobs::set_running(bool running) {
  if (std::exchange(running_, running) != running) Q_EMIT running_changed(running);
}

}  // namespace clscope
