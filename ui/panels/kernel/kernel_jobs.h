// Runs the workbench for the Kernel page, one job at a time and off the GUI thread.
#pragma once

#include <QObject>
#include <QTimer>
#include <memory>

#include "engine/profile/profile.h"
#include "engine/tune/tune.h"
#include "engine/workbench/perform.h"
#include "ui/engine_link.h"

namespace clscope {

class PrintedText;

enum class KernelWork : std::uint8_t { Build, Run, Check, Sweep, Compare, Profile, Tune };

struct KernelRequest {
  KernelWork work = KernelWork::Build;
  Launch launch;
  std::string groups;                 // to check
  std::optional<DeviceInfo> compare;  // without it, Compare has only the launch's expected values
  TunePlan plan;
  GivenWork given;  // to profile
};

struct KernelOutcome {
  KernelWork work = KernelWork::Build;
  Launch launch;                   // settled; but for Build
  std::shared_ptr<RunResult> run;  // of Run, Check and Compare
  std::vector<std::filesystem::path> inputs;
  std::shared_ptr<const LaunchProfile> profile;
  std::shared_ptr<const TuneResult> tuning;
};

class KernelJobs : public QObject {
  Q_OBJECT

 public:
  KernelJobs(EngineLink& link, QObject* parent);

  // Takes the place of a job that is still running.
  void start(const KernelRequest& request);
  void stop();     // failed() follows; but a tuning first ends its search, and checks what it has found
  void abandon();  // nothing follows
  bool is_running() const { return running_; }
  // Otherwise this happens after a pause in the work: on PoCL it takes longer than the build.
  void store_binaries();

  // With the outlines of a build, its defaults are filled in and its columns and expected values put inside.
  void save_launch(const Launch& launch, const std::vector<ProgramOutline>& outlines, const QString& path,
                   bool self_contained);
  void list_columns();

 Q_SIGNALS:
  void running_changed(bool running);
  void built(const std::vector<ProgramOutline>& outlines, const std::vector<ProgramCode>& programs);
  void launched(const std::shared_ptr<const PrintedText>& text);  // which grows until the job ends
  void tuned(const std::shared_ptr<const TuneResult>& so_far);
  void finished(const KernelOutcome& outcome);
  void failed(const Failure& failure);
  void launch_saved(const QString& path, const Launch& launch);
  void save_failed(const QString& message);
  void columns_listed(const QStringList& names);

 private:
  using Columns = std::vector<LoadedColumn>;
  // The tables belong to the worker, so only a launch that names a column waits for its turn there.
  void with_columns(const Launch& launch, const QString& tag, const std::function<void(Columns)>& then);
  void set_running(bool running);

  EngineLink& link_;
  std::shared_ptr<KernelProcesses> processes_;
  std::optional<Progress> search_;  // of a tuning
  QTimer pause_;
  bool running_ = false;
};

}  // namespace clscope
