// Everything that a run gives: values, printf, timeline, problems, profile, tuning, comparison and history.
#pragma once

#include <QTabWidget>
#include <memory>

#include "engine/workbench/results/run_result.h"

class QLineEdit;
class QListWidget;

namespace clscope {

class ChartView;
class ComparePane;
class EmptyState;
class EngineLink;
class HistoryPane;
class PrintedPane;
class ProfilePane;
class TunePane;
class ValuesPane;

class ResultTabs : public QTabWidget {
  Q_OBJECT

 public:
  enum Tab : std::uint8_t { kValues, kPrinted, kTimeline, kProblems, kProfile, kTune, kCompare, kHistory };

  explicit ResultTabs(EngineLink& link, QWidget* parent = nullptr);

  ValuesPane& values() const { return *values_; }
  PrintedPane& printed() const { return *printed_; }
  ComparePane& compare() const { return *compare_; }
  ProfilePane& profile() const { return *profile_; }
  TunePane& tune() const { return *tune_; }
  HistoryPane& history() const { return *history_; }

  // Null clears the values, the timeline and the comparison.
  void show_run(const std::shared_ptr<const RunResult>& result);
  // `verdict` stands in their place where there are none.
  void show_findings(const std::vector<Finding>& findings, const QString& source_name,
                     const QString& verdict = {});
  void activate_next_finding();
  QString first_finding() const;
  QString groups_to_check() const;
  // Values or printf, whichever was looked at last.
  Tab last_output_tab() const { return last_output_tab_; }

 Q_SIGNALS:
  void location_activated(const QString& file, int line, int column);
  void check_requested();

 private:
  QWidget* make_problems_tab();
  void activate_finding(int row);

  ValuesPane* values_;
  PrintedPane* printed_;
  ChartView* timeline_;
  QListWidget* problems_;
  EmptyState* no_problems_;
  ProfilePane* profile_;
  TunePane* tune_;
  ComparePane* compare_;
  HistoryPane* history_;
  QLineEdit* groups_;
  std::vector<Finding> findings_;
  Tab last_output_tab_ = kValues;
};

}  // namespace clscope
