// Everything that a run gives: values, printf, timeline, problems, sweep and comparison.
#pragma once

#include <QTabWidget>
#include <memory>

#include "engine/workbench/results/comparison.h"

class QLabel;
class QListWidget;
class QPushButton;

namespace clscope {

class ChartView;
class ComparePane;
class EmptyState;
class EngineLink;
class PrintedPane;
class ValuesPane;

class ResultTabs : public QTabWidget {
  Q_OBJECT

 public:
  enum Tab : std::uint8_t { kValues, kPrinted, kTimeline, kProblems, kSweep, kCompare };

  explicit ResultTabs(EngineLink& link, QWidget* parent = nullptr);

  ValuesPane& values() const { return *values_; }
  PrintedPane& printed() const { return *printed_; }
  ComparePane& compare() const { return *compare_; }

  // Null clears the values, the timeline and the comparison.
  void show_run(const std::shared_ptr<const RunResult>& result,
                const std::shared_ptr<const Comparison>& comparison = {});
  // `verdict` stands in their place where there are none.
  void show_findings(const std::vector<Finding>& findings, const QString& source_name,
                     const QString& verdict = {});
  void show_sweep(const SweepResult& sweep);
  void activate_next_finding();
  // Values or printf, whichever was looked at last.
  Tab last_output_tab() const { return last_output_tab_; }

 Q_SIGNALS:
  void location_activated(const QString& file, int line, int column);
  void local_size_chosen(const QString& size);

 private:
  QWidget* make_sweep_tab();
  void activate_finding(int row);

  ValuesPane* values_;
  PrintedPane* printed_;
  ChartView* timeline_;
  QListWidget* problems_;
  EmptyState* no_problems_;
  ChartView* sweep_chart_;
  QLabel* sweep_note_;
  QPushButton* use_fastest_;
  ComparePane* compare_;
  std::vector<Finding> findings_;
  SweepResult sweep_;
  Tab last_output_tab_ = kValues;
};

}  // namespace clscope
