// The Kernel page's builds and runs: starts one from the editor and the form, and shows how it ended.
#pragma once

#include "ui/panels/kernel/kernel_jobs.h"

class QAction;
class QLabel;

namespace clscope {

class LaunchForm;
class MessageBar;
class ProgramBuildError;
class ProgramPane;
class ResultTabs;

class KernelRuns : public QObject {
  Q_OBJECT

 public:
  struct Parts {
    ProgramPane* source;
    LaunchForm* form;
    ResultTabs* results;
    MessageBar* messages;
    QLabel* status;
    const QAction* clears_console;
  };
  KernelRuns(EngineLink& link, KernelJobs* jobs, const Parts& parts, QObject* parent);

  // As the editor and the form hold it now.
  Launch launch() const;
  // The first program's, under which the cache and the console know it.
  QString routine() const;

  // Forgets every result. No export may replace `opened_path`.
  void reset(const QString& opened_path);
  void start(KernelWork work);
  // Asks first if the build could do harm, unless the user has started one since reset().
  void start_if_harmless(KernelWork work);
  void show_error(const QString& message);

 Q_SIGNALS:
  void starting();
  void console_wanted();
  void failed(const QString& message);

 private:
  void connect_parts();
  void log(const QString& text);
  void offer_check();
  void show_findings(const QString& verdict = {});
  void show_built(const std::vector<ProgramOutline>& outlines, const std::vector<ProgramCode>& programs);
  void show_outcome(const KernelOutcome& outcome);
  void use_values(const Texts& values, std::size_t step);
  void show_verdicts(const RunResult& run, bool checked);
  void show_failure(const Failure& failure);
  void show_build_error(const ProgramBuildError& error);
  void show_unfinished_run(const Failure& failure);

  EngineLink& link_;
  KernelJobs* jobs_;
  ProgramPane* source_;
  LaunchForm* form_;
  ResultTabs* results_;
  MessageBar* messages_;
  QLabel* status_;
  const QAction* clears_console_;

  QString opened_path_;
  std::vector<Finding> build_findings_;
  std::vector<Finding> run_findings_;
  std::vector<Finding> check_findings_;        // they stay until the next Check
  std::vector<ProgramCode> checked_programs_;  // as they were then
  std::vector<ProgramCode> started_programs_;  // of the latest work
  KernelWork work_{};
  bool launched_ = false;  // the latest work got as far as the kernel
  bool has_values_ = false;
  bool has_consent_ = false;
  int runs_ = 0;
};

}  // namespace clscope
