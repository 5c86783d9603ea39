// An open capture: its timeline, its tables and the details of what is picked, all kept in step.
#pragma once

#include <QWidget>

#include "ui/panels/capture/study.h"

class QLabel;
class QPlainTextEdit;
class QPushButton;
class QSplitter;
class QTabWidget;

namespace clscope {

class DetailsPane;
class EngineLink;
class FindingsTable;
class KernelTable;
class SheetTable;
class TimelineView;

class CaptureView : public QWidget {
  Q_OBJECT

 public:
  explicit CaptureView(EngineLink& link);

  const CaptureStudyPtr& study() const { return study_; }
  // With `same_capture`, as when it has grown, what is picked and selected stays.
  void show_study(CaptureStudyPtr study, bool same_capture);
  // Null ends the comparison.
  void compare_with(capture::CapturePtr other);
  void pick(Pick pick);

  // The tab with what a program that was started here writes.
  void start_output(bool shown);
  void add_output(const QString& text);

 Q_SIGNALS:
  // Of a launch, `count` says how many follow from it on.
  void opened(clscope::Pick pick, std::size_t count);

 private:
  QLayout* make_time_controls();
  void add_sheet(std::string_view name, Pick::Kind kind, const QString& title);
  void show_tables();
  void show_tab_of(Pick pick);
  void open(Pick pick);

  EngineLink& link_;
  TimelineView* timeline_;
  QSplitter* rows_;
  QTabWidget* tabs_;
  FindingsTable* findings_;
  KernelTable* kernels_;
  std::vector<SheetTable*> sheets_;
  QPlainTextEdit* output_;
  DetailsPane* details_;
  QLabel* time_hint_;
  QPushButton* zoom_to_ = nullptr;
  QPushButton* clear_ = nullptr;

  CaptureStudyPtr study_;
  capture::CapturePtr other_;
  Pick picked_;
};

}  // namespace clscope
