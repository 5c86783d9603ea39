#include "ui/widgets/empty_state.h"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

#include "ui/widgets/theme.h"

namespace clscope {

EmptyState::EmptyState(const QString& title, const QString& hint, QWidget* parent)
    : QWidget(parent), title_(theme::heading({}, 1.15)), hint_(theme::caption()), buttons_(new QHBoxLayout) {
  title_->setWordWrap(true);
  title_->setAlignment(Qt::AlignCenter);
  hint_->setAlignment(Qt::AlignCenter);
  buttons_->setAlignment(Qt::AlignCenter);

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(3 * theme::kMargin, 2, 3 * theme::kMargin, 2);
  layout->setSpacing(theme::kSpacing);
  layout->addStretch();
  layout->addWidget(title_);
  layout->addWidget(hint_);
  layout->addLayout(buttons_);
  layout->addStretch();
  set_text(title, hint);
}

EmptyState* EmptyState::over(QAbstractItemView* view, const QString& title, const QString& hint) {
  auto* state = new EmptyState(title, hint);
  auto* layout = new QVBoxLayout(view->viewport());
  layout->setContentsMargins({});
  layout->setSizeConstraint(QLayout::SetNoConstraint);
  layout->addWidget(state);

  QAbstractItemModel* model = view->model();
  const auto follow = [state, model] { state->setVisible(model->rowCount() == 0); };
  connect(model, &QAbstractItemModel::rowsInserted, state, follow);
  connect(model, &QAbstractItemModel::rowsRemoved, state, follow);
  connect(model, &QAbstractItemModel::modelReset, state, follow);
  connect(model, &QAbstractItemModel::layoutChanged, state, follow);
  follow();
  return state;
}

void EmptyState::set_text(const QString& title, const QString& hint) {
  title_->setText(title);
  title_->setHidden(title.isEmpty());
  hint_->setText(hint);
  hint_->setHidden(hint.isEmpty());
}

QPushButton* EmptyState::add_button(const QString& text, const std::function<void()>& action) {
  auto* button = new QPushButton(text);
  connect(button, &QPushButton::clicked, this, action);
  buttons_->addWidget(button);
  return button;
}

}  // namespace clscope
