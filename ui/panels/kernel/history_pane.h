// The runs of the open kernel, each with its edit, its time and whether its outputs changed.
#pragma once

#include <QWidget>
#include <deque>
#include <memory>

#include "engine/launch/launch.h"
#include "engine/workbench/results/run_result.h"

class QLabel;
class QPlainTextEdit;
class QPushButton;
class QTreeWidget;
class QTreeWidgetItem;

namespace clscope {

class EngineLink;

class HistoryPane : public QWidget {
  Q_OBJECT

 public:
  explicit HistoryPane(EngineLink& link, QWidget* parent = nullptr);

  // It keeps the latest runs, and the outputs of as many as fit its share of memory.
  void add(const Launch& launch, std::shared_ptr<const RunResult> result);
  void clear();

 Q_SIGNALS:
  void values_wanted(const std::shared_ptr<const RunResult>& result,
                     const std::shared_ptr<const Comparison>& comparison);

 private:
  struct Run {
    int number = 0;
    std::shared_ptr<const Launch> launch;
    std::shared_ptr<const RunResult> result;
  };
  struct Contrast;
  static Contrast contrast_of(const Run& earlier, const Run& later);
  void trim();
  void show_selection();

  EngineLink& link_;
  QTreeWidget* list_;  // the latest first, as `runs_`
  QLabel* verdict_;
  QPlainTextEdit* details_;
  QPushButton* show_values_;
  std::deque<Run> runs_;
  int count_ = 0;
  std::shared_ptr<const RunResult> chosen_;
  std::shared_ptr<const Comparison> comparison_;
};

}  // namespace clscope
