// What the last run printed, alone and at full height, with a filter and in sorted order if wanted.
#pragma once

#include <QTimer>
#include <QWidget>
#include <memory>
#include <optional>

class QComboBox;
class QLabel;
class QLineEdit;
class QTableView;

namespace clscope {

class EmptyState;
class EngineLink;
class PrintedModel;
class PrintedText;
struct PrintedLines;

class PrintedPane : public QWidget {
  Q_OBJECT

 public:
  explicit PrintedPane(EngineLink& link, QWidget* parent = nullptr);

  // Shows the text as it grows, until stop_following().
  void follow(std::shared_ptr<const PrintedText> text);
  void stop_following();
  void clear();
  std::uint64_t lines() const;

 Q_SIGNALS:
  void lines_changed(std::uint64_t lines);

 private:
  void make_view();
  void refresh();
  void show_lines(PrintedLines lines);
  void copy() const;

  EngineLink& link_;
  std::shared_ptr<const PrintedText> text_;
  PrintedModel* model_;
  QLineEdit* filter_;
  QComboBox* order_;
  QTableView* view_;
  QLabel* count_;
  EmptyState* empty_ = nullptr;
  QTimer following_;
  // None while the run before is still shown, which spares a quick run a flicker and the reader the place.
  std::optional<std::uint64_t> shown_lines_;
};

}  // namespace clscope
