// A grid that scrolls through any number of rows, with one scroll bar over its model's sliding window.
#pragma once

#include <QWidget>
#include <cstdint>
#include <vector>

class QScrollBar;
class QTableView;

namespace clscope {

class ResultModel;

class ResultGrid : public QWidget {
  Q_OBJECT

 public:
  explicit ResultGrid(QWidget* parent = nullptr);

  ResultModel& model() const { return *model_; }
  QTableView& table() const { return *table_; }
  std::uint64_t top_row() const;
  void scroll_to(std::uint64_t row);

  // The selected rows, as runs, and the columns that any of them has selected; all, without a selection.
  struct Selection {
    std::vector<std::pair<std::uint64_t, std::uint64_t>> runs;  // first and count
    std::vector<std::size_t> columns;
  };
  Selection selection() const;

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  std::uint64_t last_top_row() const;
  std::uint64_t rows_per_step() const;
  void follow_table();
  void fit_columns();

  ResultModel* model_;
  QTableView* table_;
  QScrollBar* scroll_bar_;
  bool fitted_ = false;
  bool scrolling_ = false;
};

}  // namespace clscope
