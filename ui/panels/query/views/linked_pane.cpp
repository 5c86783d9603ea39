#include "ui/panels/query/views/linked_pane.h"

#include <QGridLayout>

#include "ui/panels/query/views/histogram_view.h"
#include "ui/panels/query/views/waiting_text.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/units.h"

namespace clscope {

LinkedPane::LinkedPane(Exploration& exploration, QWidget* parent)
    : QScrollArea(parent), exploration_(exploration), grid_(new QGridLayout), empty_(new EmptyState({}, {})) {
  setFrameShape(QFrame::NoFrame);
  setFocusPolicy(Qt::NoFocus);
  setWidgetResizable(true);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  auto* sheet = new QWidget;
  auto* layout = new QVBoxLayout(sheet);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(0);
  layout->addWidget(empty_);
  layout->addLayout(grid_);
  grid_->setSpacing(0);
  sheet->setBackgroundRole(QPalette::Base);
  setWidget(sheet);
  connect(&exploration, &Exploration::findings_changed, this, &LinkedPane::refresh);
}

void LinkedPane::arrange(std::size_t count) {
  if (std::exchange(shown_, count) == count) return;
  while (views_.size() < count) {
    views_.push_back(new HistogramView(exploration_, widget()));
    views_.back()->setMinimumHeight(130);
    views_.back()->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  }
  const std::size_t across = count <= 2 ? 1 : 2;
  for (std::size_t i = 0; i < views_.size(); ++i) {
    grid_->removeWidget(views_[i]);
    const bool fills_row = i + 1 == count && i % across == 0;
    if (i < count) {
      grid_->addWidget(views_[i], static_cast<int>(i / across), static_cast<int>(i % across), 1,
                       fills_row ? static_cast<int>(across) : 1);
    }
    views_[i]->setVisible(i < count);
  }
}

void LinkedPane::refresh() {
  const Question& question = exploration_.question();
  if (question.view != QueryView::Linked) return;
  const Pictures* pictures = exploration_.findings().pictures.get();
  const std::size_t count = pictures != nullptr ? pictures->linked.size() : 0;
  arrange(count);
  for (std::size_t i = 0; i < count; ++i) {
    views_[i]->setObjectName("linked_" + to_qt(pictures->linked[i].histogram.column));
    views_[i]->show_histogram(pictures->linked[i], true);
  }

  empty_->setVisible(count == 0);
  const auto ticked = question.linked.find(exploration_.table());
  if (pictures != nullptr && !pictures->problem.empty()) {
    empty_->set_text(tr("No histograms"), to_qt(pictures->problem));
  } else if (!exploration_.findings().why_no_bounds.empty()) {
    empty_->set_text({}, waiting_text(exploration_));
  } else if (ticked == question.linked.end() || ticked->second.empty()) {
    empty_->set_text(
        tr("No linked columns"),
        tr("Tick columns on the left. Dragging across one histogram then filters all the others."));
  } else {
    empty_->set_text({}, pictures != nullptr ? tr("Working…") : waiting_text(exploration_));
  }
}

}  // namespace clscope
