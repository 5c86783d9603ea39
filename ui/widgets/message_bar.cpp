#include "ui/widgets/message_bar.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QStyle>
#include <QToolButton>

namespace clscope {
namespace {

constexpr int kIconSize = 16;
constexpr int kMostLines = 5;
constexpr int kMostCharacters = 700;

// A long message must not push the page out of the window; its tooltip has the rest.
QString shortened(const QString& text) {
  const QString start = text.left(kMostCharacters).section('\n', 0, kMostLines - 1);
  return start.size() < text.size() ? start + " …" : text;
}

QStyle::StandardPixmap icon_of(theme::Tone tone) {
  if (tone == theme::Tone::Error) return QStyle::SP_MessageBoxCritical;
  return tone == theme::Tone::Warning ? QStyle::SP_MessageBoxWarning : QStyle::SP_MessageBoxInformation;
}

}  // namespace

MessageBar::MessageBar(QWidget* parent)
    : QWidget(parent), icon_(new QLabel), label_(theme::plain_label()), buttons_(new QHBoxLayout) {
  label_->setWordWrap(true);
  label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  label_->setMinimumWidth(1);

  auto* dismiss = new QToolButton;
  dismiss->setText("×");
  dismiss->setAutoRaise(true);
  dismiss->setToolTip(tr("Dismiss"));
  dismiss->setAccessibleName(tr("Dismiss the message"));
  connect(dismiss, &QToolButton::clicked, this, &MessageBar::clear);

  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(theme::kMargin, 4, 4, 4);
  layout->addWidget(icon_);
  layout->addWidget(label_, 1);
  layout->addLayout(buttons_);
  layout->addWidget(dismiss);
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
  hide();
}

void MessageBar::show_message(theme::Tone tone, const QString& text) {
  while (QLayoutItem* item = buttons_->takeAt(0)) {
    item->widget()->hide();
    item->widget()->deleteLater();
    delete item;
  }
  tone_ = tone;
  text_ = text.trimmed();
  label_->setText(shortened(text_));
  label_->setToolTip(label_->text() == text_ ? QString() : theme::plain_tooltip(text_.left(4000)));
  icon_->setPixmap(
      style()->standardIcon(icon_of(tone)).pixmap(QSize(kIconSize, kIconSize), devicePixelRatio()));
  setAccessibleName(label_->text());
  setVisible(!text_.isEmpty());
  update();
}

QPushButton* MessageBar::add_button(const QString& text, const std::function<void()>& action) {
  auto* button = new QPushButton(text);
  connect(button, &QPushButton::clicked, this, [this, action] {
    clear();
    action();
  });
  buttons_->addWidget(button);
  return button;
}

void MessageBar::clear() { show_message(theme::Tone::Note, {}); }

void MessageBar::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  QColor border = theme::text(tone_);
  border.setAlphaF(0.5F);
  painter.setPen(border);
  painter.setBrush(theme::background(tone_));
  painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
}

}  // namespace clscope
