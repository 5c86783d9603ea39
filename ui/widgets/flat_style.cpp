#include "ui/widgets/flat_style.h"

#include <QPainter>
#include <QStyleOption>
#include <QTime>
#include <QTimer>
#include <QWidget>

#include "ui/widgets/theme.h"

namespace clscope {
namespace {

constexpr qreal kRadius = 3.5;
constexpr int kIconPadding = 6;
constexpr int kTextPadding = 3;

bool has(const QStyleOption& option, QStyle::State flags) { return (option.state & flags) == flags; }
bool has_keyboard_focus(const QStyleOption& option) {
  return has(option, QStyle::State_HasFocus | QStyle::State_KeyboardFocusChange);
}
bool is_hovered(const QStyleOption& option) {
  return has(option, QStyle::State_MouseOver | QStyle::State_Enabled);
}
bool is_tab(const QWidget* widget) { return widget != nullptr && widget->property(kTabProperty).toBool(); }

bool is_primary(const QStyleOption* option) {
  const auto* button = qstyleoption_cast<const QStyleOptionButton*>(option);
  return button != nullptr && button->features.testFlag(QStyleOptionButton::DefaultButton) &&
         has(*option, QStyle::State_Enabled);
}

bool has_icon_and_text(const QStyleOptionToolButton* button) {
  return button != nullptr && button->toolButtonStyle == Qt::ToolButtonTextBesideIcon &&
         !button->icon.isNull();
}

bool has_menu_arrow(const QStyleOptionToolButton* button) {
  return button != nullptr && button->features.testFlag(QStyleOptionToolButton::HasMenu) &&
         !button->features.testFlag(QStyleOptionToolButton::MenuButtonPopup);
}

QColor accent(const QStyleOption& option) {
  return option.palette.color(QPalette::Active, QPalette::Highlight);
}

// The window's colour with this share of the text's.
QColor shade(const QStyleOption& option, float share) {
  return theme::mix(option.palette.color(QPalette::Window),
                    option.palette.color(QPalette::Active, QPalette::WindowText), share);
}

QColor outline(const QStyleOption& option) {
  return shade(option, has(option, QStyle::State_Enabled) ? 0.24F : 0.12F);
}

void draw_box(QPainter& painter, const QRect& rect, const QBrush& fill, const QColor& border) {
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(border);
  painter.setBrush(fill);
  painter.drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), kRadius, kRadius);
  painter.restore();
}

void draw_bottom_line(QPainter& painter, const QRect& rect, const QColor& colour, int thickness = 1) {
  painter.fillRect(rect.adjusted(0, rect.height() - thickness, 0, 0), colour);
}

void draw_button(QPainter& painter, const QStyleOption& option) {
  const QColor ink = option.palette.color(QPalette::ButtonText);
  QColor fill = is_primary(&option) ? accent(option) : option.palette.color(QPalette::Button);
  if (!has(option, QStyle::State_Enabled)) fill = option.palette.color(QPalette::Window);
  if (has(option, QStyle::State_On)) fill = theme::mix(fill, accent(option), 0.2F);
  fill = theme::mix(fill, ink, has(option, QStyle::State_Sunken) ? 0.16F : is_hovered(option) ? 0.07F : 0);
  const QColor focus = is_primary(&option) ? ink : option.palette.color(QPalette::Link);
  draw_box(painter, option.rect, fill,
           has_keyboard_focus(option) ? focus
           : is_primary(&option)      ? fill
                                      : outline(option));
}

void draw_tab(QPainter& painter, const QStyleOption& option, bool selected) {
  if (is_hovered(option) && !selected) painter.fillRect(option.rect, shade(option, 0.07F));
  if (selected) draw_bottom_line(painter, option.rect, option.palette.color(QPalette::Link), 2);
}

void draw_tool_button(QPainter& painter, const QStyleOption& option) {
  if (!has(option, QStyle::State_AutoRaise)) return draw_button(painter, option);
  const float share = has(option, QStyle::State_Sunken) ? 0.18F : is_hovered(option) ? 0.12F : 0.08F;
  draw_box(painter, option.rect, shade(option, share), Qt::transparent);
}

void draw_check_box(QPainter& painter, const QStyleOption& option) {
  const bool filled = !has(option, QStyle::State_Off);
  const QColor colour = has(option, QStyle::State_Enabled) ? accent(option) : shade(option, 0.3F);
  if (has(option, QStyle::State_Selected) &&
      qstyleoption_cast<const QStyleOptionViewItem*>(&option) != nullptr) {
    draw_box(painter, option.rect, Qt::NoBrush, option.palette.color(QPalette::HighlightedText));
  } else {
    draw_box(painter, option.rect, filled ? colour : option.palette.color(QPalette::Base),
             filled ? colour : shade(option, 0.45F));
  }
  if (!filled) return;
  const QRectF box = option.rect;
  const auto at = [&](qreal x, qreal y) {
    return box.topLeft() + QPointF(x * box.width(), y * box.height());
  };
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(option.palette.color(QPalette::Active, QPalette::HighlightedText), 1.7));
  painter.drawPolyline(has(option, QStyle::State_On)
                           ? QPolygonF{at(0.24, 0.52), at(0.43, 0.71), at(0.77, 0.3)}
                           : QPolygonF{at(0.25, 0.5), at(0.75, 0.5)});
  painter.restore();
}

void draw_header(QPainter& painter, const QStyleOption& option, const QWidget* widget) {
  painter.fillRect(option.rect, theme::mix(option.palette.color(QPalette::Base),
                                           option.palette.color(QPalette::Text), 0.05F));
  draw_bottom_line(painter, option.rect, shade(option, 0.14F));
  const auto* section = qstyleoption_cast<const QStyleOptionHeader*>(&option);
  const bool at_the_frame = widget != nullptr && option.rect.right() >= widget->width() - 1;
  if (section != nullptr && !(at_the_frame && section->orientation == Qt::Horizontal))
    painter.fillRect(option.rect.adjusted(option.rect.width() - 1, 4, 0, -4), shade(option, 0.14F));
}

// Without a known end, a short bar goes round; Fusion's full, striped one looks finished.
void draw_progress(QPainter& painter, const QStyleOptionProgressBar& bar) {
  constexpr int kRoundMs = 1400;
  QRect filled = bar.rect;
  if (bar.maximum > bar.minimum) {
    filled.setWidth(QStyle::sliderPositionFromValue(bar.minimum, bar.maximum, bar.progress, filled.width()));
  } else {
    filled.setWidth(filled.width() / 4);
    filled.translate(QTime::currentTime().msecsSinceStartOfDay() % kRoundMs *
                         (bar.rect.width() - filled.width()) / kRoundMs,
                     0);
    if (auto* widget = qobject_cast<QWidget*>(bar.styleObject))
      QTimer::singleShot(40, widget, qOverload<>(&QWidget::update));
  }
  if (!filled.isEmpty()) draw_box(painter, filled, accent(bar), accent(bar));
}

void draw_spin_box(QPainter& painter, const QStyle& style, const QStyleOptionSpinBox& box,
                   const QWidget* widget) {
  draw_box(painter, box.rect, box.palette.base(),
           has(box, QStyle::State_HasFocus) ? box.palette.color(QPalette::Link) : outline(box));
  if (box.buttonSymbols == QAbstractSpinBox::NoButtons) return;
  for (const bool up : {true, false}) {
    QStyleOption arrow = box;
    const QRect button = style.subControlRect(QStyle::CC_SpinBox, &box,
                                              up ? QStyle::SC_SpinBoxUp : QStyle::SC_SpinBoxDown, widget);
    arrow.rect = {button.center().x() - 4, button.center().y() - (up ? 3 : 5), 10, 10};
    if (!box.stepEnabled.testFlag(up ? QAbstractSpinBox::StepUpEnabled : QAbstractSpinBox::StepDownEnabled))
      arrow.palette.setCurrentColorGroup(QPalette::Disabled);
    style.drawPrimitive(up ? QStyle::PE_IndicatorArrowUp : QStyle::PE_IndicatorArrowDown, &arrow, &painter,
                        widget);
  }
}

// A sign in a disc. The signs differ, so the colour is not needed to tell them apart.
QIcon message_icon(theme::Tone tone, const QString& sign) {
  constexpr int kSide = 128;
  QPixmap picture(kSide, kSide);
  picture.fill(Qt::transparent);
  QPainter painter(&picture);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme::text(tone));
  painter.drawEllipse(picture.rect().adjusted(4, 4, -4, -4));
  QFont font = theme::heading_font();
  font.setPixelSize(kSide * 3 / 4);
  painter.setFont(font);
  painter.setPen(theme::background(tone));
  painter.drawText(picture.rect(), Qt::AlignCenter, sign);
  painter.end();
  return picture;
}

}  // namespace

QIcon FlatStyle::standardIcon(StandardPixmap icon, const QStyleOption* option, const QWidget* widget) const {
  switch (icon) {
    case SP_MessageBoxInformation:
      return message_icon(theme::Tone::Note, "i");
    case SP_MessageBoxQuestion:
      return message_icon(theme::Tone::Note, "?");
    case SP_MessageBoxWarning:
      return message_icon(theme::Tone::Warning, "!");
    case SP_MessageBoxCritical:
      return message_icon(theme::Tone::Error, "×");
    default:
      return QProxyStyle::standardIcon(icon, option, widget);
  }
}

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                              const QWidget* widget) const {
  switch (element) {
    case PE_PanelButtonCommand:
      return draw_button(*painter, *option);
    case PE_PanelButtonTool:
      return is_tab(widget) ? draw_tab(*painter, *option, has(*option, State_On))
                            : draw_tool_button(*painter, *option);
    case PE_IndicatorCheckBox:
    case PE_IndicatorItemViewItemCheck:
      return draw_check_box(*painter, *option);
    case PE_FrameLineEdit:
      return draw_box(
          *painter, option->rect, Qt::NoBrush,
          has(*option, State_HasFocus) ? option->palette.color(QPalette::Link) : outline(*option));
    case PE_Frame:
      if (widget != nullptr && widget->isWindow()) break;
      painter->save();
      painter->setPen(has_keyboard_focus(*option) ? option->palette.color(QPalette::Link)
                                                  : shade(*option, 0.16F));
      painter->drawRect(QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5));
      return painter->restore();
    case PE_FrameTabWidget:
      return painter->fillRect(option->rect.adjusted(0, 0, 0, 1 - option->rect.height()),
                               shade(*option, 0.16F));
    case PE_FrameTabBarBase:
      return draw_bottom_line(*painter, option->rect, shade(*option, 0.16F));
    default:
      break;
  }
  QProxyStyle::drawPrimitive(element, option, painter, widget);
}

void FlatStyle::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                            const QWidget* widget) const {
  switch (element) {
    case CE_HeaderSection:
    case CE_HeaderEmptyArea:
      return draw_header(*painter, *option, widget);
    case CE_HeaderLabel: {
      // The margin that pads a title sideways would clip the number of a low row.
      QStyleOptionHeader label = *qstyleoption_cast<const QStyleOptionHeader*>(option);
      const int margin = pixelMetric(PM_HeaderMargin, option, widget);
      label.rect.adjust(0, -margin, 0, margin);
      return QProxyStyle::drawControl(element, &label, painter, widget);
    }
    case CE_TabBarTabShape:
      return draw_tab(*painter, *option, has(*option, State_Selected));
    case CE_ToolBar:
      if (widget != nullptr && widget->parentWidget()->isWindow())
        draw_bottom_line(*painter, option->rect, shade(*option, 0.16F));
      return;
    case CE_ProgressBarGroove:
      return draw_box(*painter, option->rect, shade(*option, 0.12F), Qt::transparent);
    case CE_ProgressBarContents:
      return draw_progress(*painter, *qstyleoption_cast<const QStyleOptionProgressBar*>(option));
    case CE_MenuBarEmptyArea:
      return;
    case CE_MenuBarItem:
      if (has(*option, State_Selected)) painter->fillRect(option->rect, shade(*option, 0.12F));
      // NOLINTNEXTLINE(bugprone-parent-virtual-call): only the plain style draws no line under the item
      return QCommonStyle::drawControl(element, option, painter, widget);
    case CE_PushButtonLabel:
      if (is_primary(option)) {
        QStyleOptionButton label = *qstyleoption_cast<const QStyleOptionButton*>(option);
        label.palette.setBrush(QPalette::ButtonText, label.palette.highlightedText());
        return QProxyStyle::drawControl(element, &label, painter, widget);
      }
      break;
    case CE_ToolButtonLabel:
      if (const auto* button = qstyleoption_cast<const QStyleOptionToolButton*>(option);
          has_icon_and_text(button)) {
        QStyleOptionToolButton label = *button;
        label.rect.adjust(kIconPadding, 0, 0, 0);
        label.text.prepend(' ');  // Qt sets it against the icon
        return QProxyStyle::drawControl(element, &label, painter, widget);
      }
      break;
    default:
      break;
  }
  QProxyStyle::drawControl(element, option, painter, widget);
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option,
                                   QPainter* painter, const QWidget* widget) const {
  const auto* button = qstyleoption_cast<const QStyleOptionToolButton*>(option);
  if (has_menu_arrow(button)) {
    // Fusion puts the arrow in the corner, below the text.
    QStyleOptionToolButton plain = *button;
    plain.features.setFlag(QStyleOptionToolButton::HasMenu, false);
    QProxyStyle::drawComplexControl(control, &plain, painter, widget);
    plain.rect = {option->rect.right() - 11, option->rect.center().y() - 4, 10, 10};
    return drawPrimitive(PE_IndicatorArrowDown, &plain, painter, widget);
  }
  if (const auto* box = qstyleoption_cast<const QStyleOptionSpinBox*>(option); box != nullptr && box->frame)
    return draw_spin_box(*painter, *this, *box, widget);
  if (control != CC_ScrollBar) return QProxyStyle::drawComplexControl(control, option, painter, widget);
  painter->fillRect(option->rect, option->palette.base());
  const QRect handle = subControlRect(control, option, SC_ScrollBarSlider, widget).adjusted(2, 2, -2, -2);
  draw_box(*painter, handle, shade(*option, is_hovered(*option) ? 0.5F : 0.3F), Qt::transparent);
}

QRect FlatStyle::subElementRect(SubElement element, const QStyleOption* option, const QWidget* widget) const {
  const QRect plain = QProxyStyle::subElementRect(element, option, widget);
  const auto* frame = qstyleoption_cast<const QStyleOptionFrame*>(option);
  const bool framed_text = element == SE_LineEditContents && frame != nullptr && frame->lineWidth > 0;
  return framed_text ? plain.adjusted(kTextPadding, 0, -kTextPadding, 0) : plain;
}

int FlatStyle::pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const {
  switch (metric) {
    case PM_HeaderMargin:
      return 5;
    case PM_FocusFrameHMargin:  // the padding of a cell's text, less one
      return 4;
    case PM_ScrollBarExtent:
      return 12;
    case PM_TabBarTabShiftVertical:
      return 0;
    case PM_TabBarTabHSpace:
      return widget != nullptr && widget->property("crowded").toBool()
                 ? 14
                 : QProxyStyle::pixelMetric(metric, option, widget);
    case PM_TabBarTabVSpace:
      return 10;
    default:
      return QProxyStyle::pixelMetric(metric, option, widget);
  }
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                         QStyleHintReturn* extra) const {
  return hint == SH_DialogButtonBox_ButtonsHaveIcons ? 0
                                                     : QProxyStyle::styleHint(hint, option, widget, extra);
}

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& size,
                                  const QWidget* widget) const {
  const QSize plain = QProxyStyle::sizeFromContents(type, option, size, widget);
  if (type == CT_PushButton) return {std::max(plain.width(), size.width() + 20), plain.height() + 2};
  if (type == CT_ToolButton && has_icon_and_text(qstyleoption_cast<const QStyleOptionToolButton*>(option)))
    return plain + QSize(kIconPadding, is_tab(widget) ? 6 : 0);
  if (type == CT_ToolButton && has_menu_arrow(qstyleoption_cast<const QStyleOptionToolButton*>(option)))
    return plain + QSize(2 * kTextPadding, 0);
  if (type == CT_LineEdit) return plain + QSize(2 * kTextPadding, 2);
  if (type == CT_ItemViewItem) return plain.expandedTo({0, option->fontMetrics.height() + 5});
  if (type == CT_ComboBox) return plain + QSize(0, 2);
  return plain;
}

}  // namespace clscope
