// The Linked tab: a histogram for each ticked column, each filtered by the ranges of all the others.
#pragma once

#include <QScrollArea>
#include <vector>

class QGridLayout;

namespace clscope {

class EmptyState;
class Exploration;
class HistogramView;

class LinkedPane : public QScrollArea {
  Q_OBJECT

 public:
  explicit LinkedPane(Exploration& exploration, QWidget* parent = nullptr);

 private:
  void refresh();
  void arrange(std::size_t count);

  Exploration& exploration_;
  QGridLayout* grid_;
  EmptyState* empty_;
  std::vector<HistogramView*> views_;
  std::size_t shown_ = 0;
};

}  // namespace clscope
