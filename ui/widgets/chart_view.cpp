#include "ui/widgets/chart_view.h"

#include <QBoxLayout>
#include <QInputDialog>
#include <QMenu>
#include <QMouseEvent>
#include <QRubberBand>
#include <QToolTip>
#include <algorithm>
#include <cmath>

#include "engine/job/error.h"
#include "ui/widgets/chart_canvas.h"
#include "ui/widgets/chart_export.h"
#include "ui/widgets/chart_tooltips.h"

namespace clscope {
namespace {

constexpr double kGrip = 5;  // pixels around a brush's edge that take hold of it

enum class Drag : std::uint8_t { None, Zoom, Brush, MoveBrush };

bool same_axis(const ChartAxis& a, const ChartAxis& b) {
  return a.title == b.title && a.range == b.range && a.categories == b.categories && a.unit == b.unit;
}

// `scale` narrowed to two of its fractions, within `full`; unchanged where doubles cannot tell them apart.
ChartRange narrowed(const ChartScale& scale, const ChartScale& full, double from, double to) {
  const ChartRange range{std::max(scale.value(from), full.range.low),
                         std::min(scale.value(to), full.range.high)};
  return range.high - range.low > std::fabs(range.high) * 1e-12 ? range : scale.range;
}

}  // namespace

struct ChartView::State {
  ChartView* view = nullptr;
  ChartCanvas* canvas = nullptr;
  Chart chart;
  ChartFrame full;
  ChartFrame frame;
  QString own_title;
  QString chosen_title;
  std::optional<QString> titled_axes;  // of the chart that got that title
  std::optional<bool> log_y;
  std::optional<bool> log_heat;
  std::optional<ChartRange> zoom_x;
  std::optional<ChartRange> zoom_y;
  bool brushable = false;
  std::optional<ChartRange> brush;
  QRubberBand* rubber_band = nullptr;

  Drag drag = Drag::None;
  bool moved = false;
  QPointF pressed_at;
  double anchor = 0;  // the brush's edge that stays, or where it was taken hold of
  ChartRange brush_at_press;
  int cursor = -1;  // the point of the first series that the keyboard is on
  int cursor_anchor = -1;

  void draw(bool data_changed);
  std::optional<bool>& chosen_log() { return chart.heat_map ? log_heat : log_y; }
  void draw_brush();
  bool zooms_both_ways() const;
  void zoom_by(double factor, QPointF unit);
  QPointF clamped_unit(QPointF pixel) const;
  double x_at(QPointF pixel) const { return frame.from_unit(clamped_unit(pixel)).x(); }
  std::optional<double> opposite_edge(QPointF pixel) const;
  bool inside_brush(QPointF pixel) const {
    return brush && x_at(pixel) > brush->low && x_at(pixel) < brush->high;
  }
  QString tooltip_at(QPointF pixel) const;
  void show_tooltip(QPoint pixel, const QString& text) const;
  void press(const QMouseEvent& event);
  void hover(QPointF pixel) const;
  QRectF dragged_to(QPointF pixel) const;
  void drag_to(QPointF pixel);
  void release(QPointF pixel);
  void clear_brush();
  void step_cursor(int step, bool extend);
};

void ChartView::State::draw(bool data_changed) {
  bool& log = chart.heat_map ? chart.heat_map->log : chart.y.log;
  log = chosen_log().value_or(log);
  if (data_changed) {
    full = {full_x_scale(chart), full_y_scale(chart), chart.x.reversed != chart.horizontal, chart.y.reversed,
            chart.horizontal};
  }
  frame = full;
  frame.x.range = zoom_x.value_or(full.x.range);
  frame.y.range = zoom_y.value_or(full.y.range);
  if (zoom_x && !zooms_both_ways()) {
    // What is in view sets the height, so that the tail of a skewed histogram can be read.
    Chart visible{.x = chart.x, .y = chart.y};
    for (const ChartSeries& series : chart.series) {
      visible.series.push_back({.style = series.style});
      std::ranges::copy_if(
          series.points, std::back_inserter(visible.series.back().points),
          [&](const ChartPoint& point) { return point.x >= zoom_x->low && point.x <= zoom_x->high; });
    }
    if (clscope::has_data(visible)) frame.y = full_y_scale(visible);
  }
  canvas->show_chart(chart, frame, data_changed);
  draw_brush();
}

void ChartView::State::draw_brush() {
  canvas->show_brush(brush ? QRectF(frame.to_unit(brush->low, frame.y.range.low),
                                    frame.to_unit(brush->high, frame.y.range.high))
                           : QRectF());
}

bool ChartView::State::zooms_both_ways() const {
  return chart.heat_map || std::ranges::any_of(chart.series, [](const ChartSeries& series) {
           return series.style == SeriesStyle::Scatter || series.style == SeriesStyle::Spans;
         });
}

void ChartView::State::zoom_by(double factor, QPointF unit) {
  const auto zoom = [factor](const ChartScale& scale, const ChartScale& whole, double value) {
    const double at = scale.fraction(value);
    const ChartRange range = narrowed(scale, whole, at - at * factor, at + (1 - at) * factor);
    return range == whole.range ? std::nullopt : std::optional(range);
  };
  const QPointF centre = frame.from_unit(unit);
  zoom_x = zoom(frame.x, full.x, centre.x());
  if (zooms_both_ways()) zoom_y = zoom(frame.y, full.y, centre.y());
  draw(false);
  Q_EMIT view->zoom_changed(zoom_x);
}

QPointF ChartView::State::clamped_unit(QPointF pixel) const {
  const QPointF unit = canvas->unit_of(pixel);
  return {std::clamp(unit.x(), 0.0, 1.0), std::clamp(unit.y(), 0.0, 1.0)};
}

// The brush's other edge, where `pixel` is on one of them.
std::optional<double> ChartView::State::opposite_edge(QPointF pixel) const {
  if (!brush) return std::nullopt;
  const auto distance = [&](double x) {
    return std::fabs(view->position_of(x, frame.y.range.low).x() - pixel.x());
  };
  if (std::min(distance(brush->low), distance(brush->high)) > kGrip) return std::nullopt;
  return distance(brush->low) < distance(brush->high) ? brush->high : brush->low;
}

QString ChartView::State::tooltip_at(QPointF pixel) const {
  if (!canvas->plot().contains(pixel)) return {};
  const QPointF unit = canvas->unit_of(pixel);
  if (chart.heat_map) {
    const QPointF at = frame.from_unit(unit);
    return tooltip_of(*chart.heat_map, {full.x.fraction(at.x()), full.y.fraction(at.y())});
  }
  const auto hit = hit_at(chart, frame, unit, canvas->plot().size());
  return hit ? tooltip_of(chart, *hit) : QString();
}

void ChartView::State::show_tooltip(QPoint pixel, const QString& text) const {
  const QString plain = "<p style='white-space:pre'>" + text.left(2000).toHtmlEscaped() + "</p>";
  QToolTip::showText(view->mapToGlobal(pixel), text.isEmpty() ? QString() : plain, view);
}

void ChartView::State::press(const QMouseEvent& event) {
  pressed_at = event.position();
  moved = false;
  drag = brushable && !event.modifiers().testFlag(Qt::ShiftModifier) ? Drag::Brush : Drag::Zoom;
  anchor = x_at(pressed_at);
  if (drag != Drag::Brush) return;
  if (const auto edge = opposite_edge(pressed_at)) {
    anchor = *edge;
  } else if (brush && inside_brush(pressed_at)) {
    drag = Drag::MoveBrush;
    brush_at_press = *brush;
  }
}

void ChartView::State::hover(QPointF pixel) const {
  Qt::CursorShape shape = Qt::ArrowCursor;
  if (brushable && canvas->plot().contains(pixel)) {
    shape = inside_brush(pixel) ? Qt::OpenHandCursor : Qt::CrossCursor;
    if (opposite_edge(pixel)) shape = Qt::SizeHorCursor;
  }
  canvas->viewport()->setCursor(shape);
  if (QToolTip::isVisible()) show_tooltip(pixel.toPoint(), tooltip_at(pixel));
}

// What a drag zooms to, in the unit square.
QRectF ChartView::State::dragged_to(QPointF pixel) const {
  const QRectF box = QRectF(clamped_unit(pressed_at), clamped_unit(pixel)).normalized();
  if (zooms_both_ways()) return box;
  return chart.horizontal ? QRectF(0, box.y(), 1, box.height()) : QRectF(box.x(), 0, box.width(), 1);
}

void ChartView::State::drag_to(QPointF pixel) {
  moved = moved || (pixel - pressed_at).manhattanLength() > 3;
  if (!moved) return;
  const double x = x_at(pixel);
  if (drag == Drag::Zoom) {
    rubber_band->setGeometry(canvas->pixels_of(dragged_to(pixel)).toRect());
    return rubber_band->show();
  }
  if (drag == Drag::Brush) {
    brush = ChartRange{std::min(anchor, x), std::max(anchor, x)};
  } else {
    const double shift = std::max(full.x.range.low - brush_at_press.low,
                                  std::min(x - anchor, full.x.range.high - brush_at_press.high));
    brush = ChartRange{brush_at_press.low + shift, brush_at_press.high + shift};
  }
  draw_brush();
  Q_EMIT view->brush_moved();
}

void ChartView::State::release(QPointF pixel) {
  const Drag ended = std::exchange(drag, Drag::None);
  if (!moved) {
    const auto hit = hit_at(chart, frame, canvas->unit_of(pixel), canvas->plot().size());
    if (ended == Drag::Brush && brush) {
      clear_brush();
    } else if (hit && ended != Drag::MoveBrush) {
      Q_EMIT view->point_activated(hit->series, hit->point);
    }
  } else if (ended == Drag::Zoom) {
    rubber_band->hide();
    const QRectF chosen = dragged_to(pixel);
    const QPointF a = frame.from_unit(chosen.topLeft());
    const QPointF b = frame.from_unit(chosen.bottomRight());
    const auto between = [](const ChartScale& scale, double one, double other) {
      return narrowed(scale, scale, scale.fraction(std::min(one, other)),
                      scale.fraction(std::max(one, other)));
    };
    zoom_x = between(frame.x, a.x(), b.x());
    if (zooms_both_ways()) zoom_y = between(frame.y, a.y(), b.y());
    draw(false);
    Q_EMIT view->zoom_changed(zoom_x);
  } else {
    Q_EMIT view->brush_finished();
  }
}

void ChartView::State::clear_brush() {
  view->set_brush(std::nullopt);
  Q_EMIT view->brush_finished();
}

void ChartView::State::step_cursor(int step, bool extend) {
  if (chart.series.empty() || chart.series.front().points.empty()) return;
  const std::vector<ChartPoint>& points = chart.series.front().points;
  const int last = static_cast<int>(points.size()) - 1;
  cursor = std::clamp(cursor + step, 0, last);
  cursor_anchor = extend ? std::clamp(cursor_anchor, 0, last) : cursor;
  const QString text = tooltip_of(chart, {0, cursor});
  view->setAccessibleDescription(text);
  show_tooltip(view->position_of(points[cursor].x, points[cursor].y), text);
  if (!extend || !brushable) return;
  const double half = 0.49 * bar_pitch(chart);
  view->set_brush(ChartRange{points[std::min(cursor, cursor_anchor)].x - half,
                             points[std::max(cursor, cursor_anchor)].x + half});
  Q_EMIT view->brush_finished();
}

ChartView::ChartView(QWidget* parent) : QWidget(parent), state_(std::make_unique<State>()) {
  state_->view = this;
  state_->canvas = new ChartCanvas(this);
  state_->rubber_band = new QRubberBand(QRubberBand::Rectangle, this);
  state_->canvas->viewport()->installEventFilter(this);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSizeConstraint(QLayout::SetNoConstraint);
  layout->addWidget(state_->canvas);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  setFocusPolicy(Qt::StrongFocus);
  setAccessibleName(tr("Chart"));
  state_->draw(true);
}

ChartView::~ChartView() { delete state_->canvas; }

void ChartView::set_chart(Chart chart) {
  State& state = *state_;
  if (!same_axis(state.chart.x, chart.x) || state.chart.y.title != chart.y.title) {
    state.zoom_x = state.zoom_y = std::nullopt;
    state.cursor = state.cursor_anchor = -1;
  }
  if (clscope::has_data(chart)) {
    const QString axes = chart.x.title + '\n' + chart.y.title;
    if (std::exchange(state.titled_axes, axes).value_or(axes) != axes) state.chosen_title.clear();
  }
  state.own_title = chart.title;
  if (!state.chosen_title.isEmpty() && !chart.title.isEmpty()) chart.title = state.chosen_title;
  if (!chart.title.isEmpty()) setAccessibleName(tr("Chart: %1").arg(chart.title));
  state.chart = std::move(chart);
  state.draw(true);
}

void ChartView::choose_title(const QString& title) {
  state_->chosen_title = title;
  state_->titled_axes.reset();
  Chart chart = state_->chart;
  chart.title = state_->own_title;
  set_chart(std::move(chart));
}

QString ChartView::chosen_title() const { return state_->chosen_title; }

const Chart& ChartView::chart() const { return state_->chart; }
bool ChartView::has_data() const { return clscope::has_data(state_->chart); }

void ChartView::set_log_scale(bool log) {
  const bool changed = log != log_scale();
  state_->chosen_log() = log;
  if (!changed) return;
  state_->zoom_y = std::nullopt;
  state_->draw(true);
  Q_EMIT log_scale_changed(log);
}

bool ChartView::log_scale() const { return chart().heat_map ? chart().heat_map->log : chart().y.log; }

void ChartView::reset_zoom() {
  state_->zoom_x = state_->zoom_y = std::nullopt;
  state_->draw(false);
  Q_EMIT zoom_changed(std::nullopt);
}

bool ChartView::zoomed() const { return state_->zoom_x || state_->zoom_y; }
ChartRange ChartView::y_in_view() const { return state_->frame.y.range; }
void ChartView::set_brushable(bool brushable) { state_->brushable = brushable; }

void ChartView::set_brush(std::optional<ChartRange> range) {
  state_->brush = range;
  state_->draw_brush();
}

std::optional<ChartRange> ChartView::brush() const { return state_->brush; }

QPoint ChartView::position_of(double x, double y) const {
  return state_->canvas->pixel_of(state_->frame.to_unit(x, y)).toPoint();
}

QWidget* ChartView::surface() const { return state_->canvas->viewport(); }

void ChartView::save(const QString& path) { save_picture(*state_->canvas, chart().footnote, path); }

void ChartView::export_image() {
  const QString path = ask_where_to_save_picture(this);
  if (path.isEmpty()) return;
  try {
    save(path);
    Q_EMIT exported(path);
  } catch (const Error& error) {
    state_->show_tooltip(rect().center(), QString::fromUtf8(error.what()));
    Q_EMIT export_failed(QString::fromUtf8(error.what()));
  }
}

QSize ChartView::sizeHint() const { return {420, 240}; }
QSize ChartView::minimumSizeHint() const { return {160, 100}; }

bool ChartView::eventFilter(QObject* /*watched*/, QEvent* event) {
  State& state = *state_;
  const auto* mouse = dynamic_cast<const QMouseEvent*>(event);
  const bool left = mouse != nullptr && mouse->button() == Qt::LeftButton;
  if (event->type() == QEvent::ToolTip) {
    const QPoint at = static_cast<const QHelpEvent*>(event)->pos();
    state.show_tooltip(at, state.tooltip_at(at));
  } else if (const auto* wheel = dynamic_cast<const QWheelEvent*>(event)) {
    const bool zooms = wheel->modifiers().testFlag(Qt::ControlModifier);
    if (zooms)
      state.zoom_by(std::exp2(wheel->angleDelta().y() / -360.0), state.clamped_unit(wheel->position()));
    event->setAccepted(zooms);
  } else if (left && event->type() == QEvent::MouseButtonDblClick) {
    reset_zoom();
  } else if (left && event->type() == QEvent::MouseButtonPress && has_data()) {
    setFocus(Qt::MouseFocusReason);
    state.press(*mouse);
  } else if (left && event->type() == QEvent::MouseButtonRelease && state.drag != Drag::None) {
    state.release(mouse->position());
  } else if (mouse != nullptr && event->type() == QEvent::MouseMove) {
    state.drag == Drag::None ? state.hover(mouse->position()) : state.drag_to(mouse->position());
  } else {
    return false;
  }
  return true;
}

void ChartView::keyPressEvent(QKeyEvent* event) {
  State& state = *state_;
  const int key = event->key();
  if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
    QPointF centre(0.5, 0.5);
    if (state.cursor >= 0 && !chart().series.empty() && state.cursor < std::ssize(chart().series[0].points)) {
      const ChartPoint& point = chart().series[0].points[state.cursor];
      centre = state.clamped_unit(position_of(point.x, point.y));
    }
    state.zoom_by(key == Qt::Key_Minus ? 2 : 0.5, centre);
  } else if (key == Qt::Key_0) {
    reset_zoom();
  } else if (key == Qt::Key_Left || key == Qt::Key_Right) {
    state.step_cursor(key == Qt::Key_Left ? -1 : 1, event->modifiers().testFlag(Qt::ShiftModifier));
  } else if ((key == Qt::Key_Return || key == Qt::Key_Enter) && state.cursor >= 0) {
    Q_EMIT point_activated(0, state.cursor);
  } else if ((key == Qt::Key_Delete || key == Qt::Key_Backspace) && state.brush) {
    state.clear_brush();
  } else if (event->matches(QKeySequence::Copy)) {
    copy_picture(*state.canvas, chart().footnote);
  } else {
    QWidget::keyPressEvent(event);
  }
}

void ChartView::focusInEvent(QFocusEvent* event) {
  surface()->update();
  QWidget::focusInEvent(event);
}

void ChartView::focusOutEvent(QFocusEvent* event) {
  surface()->update();
  QWidget::focusOutEvent(event);
}

void ChartView::contextMenuEvent(QContextMenuEvent* event) {
  auto* menu = new QMenu(this);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  QAction* log = menu->addAction(tr("&Log scale"), this, &ChartView::set_log_scale);
  log->setCheckable(true);
  log->setChecked(log_scale());
  menu->addAction(tr("Zoom &in"), this, [this] { state_->zoom_by(0.5, {0.5, 0.5}); });
  menu->addAction(tr("&Reset zoom"), this, &ChartView::reset_zoom);
  if (state_->brushable) {
    menu->addAction(tr("Clear &selection"), this, [this] { state_->clear_brush(); })
        ->setEnabled(brush().has_value());
  }
  menu->addSeparator();
  menu->addAction(tr("Edit &title…"), this, [this] {
    bool accepted = false;
    const QString title =
        QInputDialog::getText(this, tr("Chart title"), tr("Title, or nothing for the automatic one:"),
                              QLineEdit::Normal, chart().title, &accepted);
    if (accepted) choose_title(title.trimmed());
  });
  menu->addAction(tr("&Copy image"), this, [this] { copy_picture(*state_->canvas, chart().footnote); });
  menu->addAction(tr("&Export as PNG or SVG…"), this, &ChartView::export_image);
  menu->addActions(actions());
  menu->popup(event->globalPos());
}

}  // namespace clscope
