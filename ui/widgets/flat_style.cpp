#include "ui/widgets/flat_style.h"

#include <QPainter>
#include <QStyleOption>
#include <QWidget>

#include "ui/widgets/theme.h"

namespace clscope {
namespace {

constexpr qreal kRadius = 3.5;
constexpr int kIconPadding = 6;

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
  painter.save();
  painter.setPen(option.palette.color(QPalette::Active, QPalette::HighlightedText));
  painter.drawText(option.rect, Qt::AlignCenter, has(option, QStyle::State_On) ? "✓" : "–");
  painter.restore();
}

}  // namespace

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
    case CE_TabBarTabShape:
      return draw_tab(*painter, *option, has(*option, State_Selected));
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
  if (control != CC_ScrollBar) return QProxyStyle::drawComplexControl(control, option, painter, widget);
  painter->fillRect(option->rect, option->palette.base());
  const QRect handle = subControlRect(control, option, SC_ScrollBarSlider, widget).adjusted(2, 2, -2, -2);
  draw_box(*painter, handle, shade(*option, is_hovered(*option) ? 0.5F : 0.3F), Qt::transparent);
}

int FlatStyle::pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const {
  switch (metric) {
    case PM_FocusFrameHMargin:  // the padding of a cell's text, less one
      return 4;
    case PM_HeaderMargin:
      return option != nullptr && option->state.testFlag(State_Horizontal) ? 5 : 3;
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

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& size,
                                  const QWidget* widget) const {
  const QSize plain = QProxyStyle::sizeFromContents(type, option, size, widget);
  if (type == CT_PushButton) return {std::max(plain.width(), size.width() + 20), plain.height() + 2};
  if (type == CT_ToolButton && has_icon_and_text(qstyleoption_cast<const QStyleOptionToolButton*>(option)))
    return plain + QSize(kIconPadding, is_tab(widget) ? 6 : 0);
  if (type == CT_ItemViewItem) return plain.expandedTo({0, option->fontMetrics.height() + 5});
  return plain;
}

}  // namespace clscope
