#include "ui/window/activity_bar.h"

#include <QAction>
#include <QBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

#include "ui/engine_link.h"
#include "ui/widgets/theme.h"

namespace clscope {
namespace {

constexpr int kDelayMs = 300;
constexpr int kPollMs = 60;
constexpr int kSteps = 1000;
constexpr int kWidestText = 520;

}  // namespace

ActivityBar::ActivityBar(EngineLink& link, QAction* cancel)
    : link_(link), cancel_(cancel), label_(theme::plain_label()), bar_(new QProgressBar) {
  setObjectName("activity");
  label_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  bar_->setFixedSize(160, 8);
  bar_->setTextVisible(false);
  bar_->setAccessibleName(tr("Progress"));
  auto* button = new QToolButton;
  button->setDefaultAction(cancel);

  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(label_);
  layout->addWidget(bar_);
  layout->addWidget(button);

  // The status bar keeps its height whether or not this shows.
  QSizePolicy policy = sizePolicy();
  policy.setRetainSizeWhenHidden(true);
  setSizePolicy(policy);

  poll_.setInterval(kPollMs);
  connect(&poll_, &QTimer::timeout, this, &ActivityBar::refresh);
  connect(&link, &EngineLink::busy_changed, this, &ActivityBar::refresh);
  refresh();
}

void ActivityBar::refresh() {
  if (!link_.is_busy()) {
    poll_.stop();
  } else if (!poll_.isActive()) {
    poll_.start();
  }
  const Activity activity = link_.activity();
  const bool working = !activity.title.isEmpty();
  if (!working) {
    since_start_.invalidate();
  } else if (!since_start_.isValid()) {
    since_start_.start();
  }
  cancel_->setEnabled(working);
  setVisible(working && since_start_.elapsed() >= kDelayMs);

  const auto gist = [](const QString& text) { return text.toLower().remove("the "); };
  const bool says_more = !activity.stage.isEmpty() && gist(activity.stage) != gist(activity.title);
  const QString text = says_more ? activity.title + " · " + activity.stage : activity.title;
  label_->setText(fontMetrics().elidedText(text, Qt::ElideMiddle, kWidestText));
  bar_->setMaximum(working && activity.fraction < 0 ? 0 : kSteps);
  bar_->setValue(static_cast<int>(std::clamp(activity.fraction, 0.0, 1.0) * kSteps));
}

}  // namespace clscope
