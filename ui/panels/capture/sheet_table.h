// One of a capture's lists as a table that sorts and follows the selected stretch of time.
#pragma once

#include <QTableView>

#include "ui/panels/capture/study.h"

namespace clscope {

class EmptyState;
class EngineLink;
class SheetModel;

// Rows are sorted and filtered off the GUI thread, and only while the table can be seen.
class SheetTable : public QTableView {
  Q_OBJECT

 public:
  // A view of more than this many rows would be slow to set up, and of no use to scroll.
  static constexpr std::size_t kMostRows = 1'000'000;

  SheetTable(EngineLink& link, std::string_view sheet, Pick::Kind kind, const QString& title);

  void show_study(CaptureStudyPtr study, capture::Span within);
  void set_picked(Pick pick);
  std::string_view sheet() const { return sheet_; }
  Pick::Kind kind() const { return kind_; }
  // In the order of the calls.
  std::vector<capture::Index> selected() const;

 Q_SIGNALS:
  void picked(clscope::Pick pick);
  void opened(clscope::Pick pick);
  void listed(std::size_t rows);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void refresh();
  void select_picked();

  EngineLink& link_;
  std::string_view sheet_;
  Pick::Kind kind_;
  SheetModel* model_;
  EmptyState* empty_;
  CaptureStudyPtr study_;
  capture::Span within_;
  Pick picked_;
  bool stale_ = false;
};

}  // namespace clscope
