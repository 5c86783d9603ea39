// Runs the workbench for the Kernel page, one job at a time and off the GUI thread.
#pragma once

#include <QObject>
#include <memory>

#include "engine/workbench/results/comparison.h"
#include "ui/engine_link.h"
#include "ui/panels/kernel/compare_pane.h"

namespace clscope {

class PrintedText;

enum class KernelWork : std::uint8_t { Build, Run, Check, Sweep, Compare };

struct KernelOutcome {
  KernelWork work = KernelWork::Build;
  std::shared_ptr<RunResult> run;  // but for Build and Sweep
  std::shared_ptr<Comparison> comparison;
};

class KernelJobs : public QObject {
  Q_OBJECT

 public:
  KernelJobs(EngineLink& link, QObject* parent);

  // Takes the place of a job that is still running.
  void start(KernelWork work, const Launch& launch, const CompareRequest& compare = {});
  void stop();     // failed() follows
  void abandon();  // nothing follows
  bool is_running() const { return running_; }

  void save_launch(const Launch& launch, const std::optional<ProgramOutline>& outline, const QString& path);
  void list_columns();

 Q_SIGNALS:
  void running_changed(bool running);
  void built(const ProgramOutline& outline, const ProgramSource& program);
  void launched(const std::shared_ptr<const PrintedText>& text);  // which grows until the job ends
  void swept(const SweepResult& so_far);
  void finished(const KernelOutcome& outcome);
  void failed(const Failure& failure);
  void launch_saved(const QString& path);
  void save_failed(const QString& message);
  void columns_listed(const QStringList& names);

 private:
  using Columns = std::vector<LoadedColumn>;
  // The tables belong to the worker, so only a launch that names a column waits for its turn there.
  void with_columns(const Launch& launch, const QString& tag, const std::function<void(Columns)>& then);
  void set_running(bool running);

  EngineLink& link_;
  bool running_ = false;
};

}  // namespace clscope
