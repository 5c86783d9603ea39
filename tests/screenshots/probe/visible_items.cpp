#include "tests/screenshots/probe/probe.h"

#include <QAbstractItemView>
#include <QAccessible>
#include <QApplication>
#include <QChartView>
#include <QComboBox>
#include <QJsonObject>
#include <QLabel>
#include <QMenu>
#include <QTabBar>

namespace {

// In the screen's own pixels.
QJsonObject item(const QWidget& widget, const QRect& rect, const QString& kind, QString text) {
  const qreal scale = widget.devicePixelRatio();
  const QPoint corner = widget.mapToGlobal(rect.topLeft()) * scale;
  const QSize size = rect.size() * scale;
  return {{"kind", kind},
          {"text", text.remove('&')},
          {"enabled", widget.isEnabled()},
          {"box", QJsonArray{corner.x(), corner.y(), size.width(), size.height()}}};
}

// Data is drawn in colour, and all else in grey.
int coloured_pixels(const QImage& picture) {
  int count = 0;
  for (int y = 0; y < picture.height(); ++y) {
    for (int x = 0; x < picture.width(); ++x) {
      const QRgb pixel = picture.pixel(x, y);
      const auto [least, most] = std::minmax({qRed(pixel), qGreen(pixel), qBlue(pixel)});
      count += most - least > 24 ? 1 : 0;
    }
  }
  return count;
}

QString text_of(const QWidget& widget) {
  if (const auto* box = qobject_cast<const QComboBox*>(&widget)) return box->currentText();
  return widget.property("text").toString() + widget.property("plainText").toString();
}

bool is_on_screen(const QWidget& widget) {
  QRect shown = widget.rect();
  for (const QWidget* part = &widget; !part->isWindow(); part = part->parentWidget()) {
    shown = shown.translated(part->pos()) & part->parentWidget()->rect();
  }
  return widget.isVisible() && !shown.isEmpty();
}

bool is_cut_off(const QWidget& widget) {
  const auto* label = qobject_cast<const QLabel*>(&widget);
  if ((label == nullptr && !widget.inherits("QAbstractButton")) || text_of(widget).isEmpty()) return false;
  if (label != nullptr && label->wordWrap())
    return label->heightForWidth(label->width()) > label->height() + 1;
  return widget.sizeHint().width() > widget.width() + 2;
}

bool lacks_a_name(QWidget& widget) {
  const QWidget* parent = widget.parentWidget();
  const bool is_a_part =
      parent != nullptr && (parent->inherits("QComboBox") || parent->inherits("QAbstractSpinBox") ||
                            parent->inherits("QComboBoxPrivateContainer"));
  if (is_a_part || widget.focusProxy() != nullptr || (widget.focusPolicy() & Qt::TabFocus) == 0) return false;
  if (widget.inherits("QTabBar") || widget.inherits("QScrollArea") || !widget.accessibleName().isEmpty())
    return false;
  QAccessibleInterface* face = QAccessible::queryAccessibleInterface(&widget);
  return face == nullptr || face->text(QAccessible::Name).isEmpty();
}

void add_cells(const QAbstractItemView& view, QJsonArray& items) {
  constexpr int kStep = 12;
  const QWidget& viewport = *view.viewport();
  QSet<QModelIndex> seen;
  for (int y = 2; y < viewport.height(); y += kStep) {
    for (int x = 2; x < viewport.width(); x += 2 * kStep) {
      const QModelIndex index = view.indexAt({x, y});
      if (!index.isValid() || seen.contains(index)) continue;
      seen.insert(index);
      items << item(viewport, view.visualRect(index) & viewport.rect(), "cell", index.data().toString());
    }
  }
}

void add_widget(QWidget& widget, QJsonArray& items) {
  QJsonObject own = item(widget, widget.rect(), widget.metaObject()->className(), text_of(widget));
  own["name"] = widget.accessibleName();
  own["cut_off"] = is_cut_off(widget);
  own["unnamed"] = lacks_a_name(widget);
  items << own;

  if (auto* chart = qobject_cast<QChartView*>(&widget)) {
    const QRect plot = chart->chart()->plotArea().toRect();
    QJsonObject area = item(widget, plot, "plot", widget.parentWidget()->accessibleName());
    area["ink"] = coloured_pixels(chart->grab(plot.adjusted(2, 2, -2, 0)).toImage());
    items << area;
  } else if (const auto* tabs = qobject_cast<QTabBar*>(&widget)) {
    for (int i = 0; i < tabs->count(); ++i) items << item(widget, tabs->tabRect(i), "tab", tabs->tabText(i));
  } else if (const auto* menu = qobject_cast<QMenu*>(&widget)) {
    for (QAction* action : menu->actions())
      items << item(widget, menu->actionGeometry(action), "action", action->text());
  } else if (const auto* view = qobject_cast<QAbstractItemView*>(&widget)) {
    add_cells(*view, items);
  }
}

}  // namespace

QJsonArray visible_items() {
  QJsonArray items;
  for (QWidget* window : QApplication::topLevelWidgets()) {
    if (!window->isVisible()) continue;
    add_widget(*window, items);
    for (QWidget* widget : window->findChildren<QWidget*>()) {
      if (widget->window() == window && is_on_screen(*widget)) add_widget(*widget, items);
    }
  }
  return items;
}
