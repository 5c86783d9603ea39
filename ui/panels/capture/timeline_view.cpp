#include "ui/panels/capture/timeline_view.h"

#include <QApplication>
#include <QHelpEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>
#include <cmath>

#include "engine/capture/views/wording.h"
#include "engine/text/utf8.h"
#include "ui/panels/capture/timeline_painter.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr double kShortestView = 500;  // nanoseconds

}  // namespace

using capture::Span;
using capture::Time;

TimelineView::TimelineView(QWidget* parent) : QAbstractScrollArea(parent) {
  setAccessibleName(tr("Timeline"));
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setMinimumHeight(7 * fontMetrics().height());
  viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
}

QSize TimelineView::sizeHint() const {
  if (study_ == nullptr) return QAbstractScrollArea::sizeHint();
  const TimelineLayout layout = timeline_layout();
  return {600, layout.ruler_height() + layout.lanes_height() + layout.memory_height() + 2 * frameWidth()};
}

TimelineLayout TimelineView::timeline_layout() const {
  return {*study_, viewport()->size(), fontMetrics().height(), verticalScrollBar()->value(), from_, length_};
}

double TimelineView::whole_length() const {
  return std::max(static_cast<double>(study_->capture->end), kShortestView);
}

void TimelineView::show_study(CaptureStudyPtr study, bool same_capture) {
  const bool showed_all = !same_capture || length_ >= whole_length();
  study_ = std::move(study);
  picked_ = {};
  if (!same_capture) stretch_.reset();
  update_scroll_range();
  set_view(from_, showed_all ? whole_length() : length_);
}

void TimelineView::set_view(double from, double length) {
  length_ = std::clamp(length, kShortestView, whole_length());
  from_ = std::clamp(from, 0.0, whole_length() - length_);
  viewport()->update();
}

void TimelineView::show_all() { set_view(0, whole_length()); }

void TimelineView::zoom_to(Span span) {
  const double length = std::max(1.1 * static_cast<double>(span.length()), kShortestView);
  set_view(static_cast<double>(span.start) + (static_cast<double>(span.length()) - length) / 2, length);
}

void TimelineView::zoom(double factor, double around_x) {
  const double fixed = timeline_layout().time_at(around_x);
  const double length = std::clamp(length_ / factor, kShortestView, whole_length());
  set_view(fixed - (fixed - from_) * length / length_, length);
}

void TimelineView::pan(double pixels) {
  set_view(from_ + pixels * length_ / std::max(timeline_layout().lanes_area().width(), 1), length_);
}

Span TimelineView::in_view() const { return {static_cast<Time>(from_), static_cast<Time>(from_ + length_)}; }

void TimelineView::set_stretch(std::optional<Span> stretch) {
  stretch_ = stretch;
  viewport()->update();
  Q_EMIT stretch_changed();
}

void TimelineView::set_picked(capture::Item item) {
  picked_ = item;
  viewport()->update();
  const TimelineLayout layout = timeline_layout();
  const auto place = layout.place_of(item);
  if (!place) return;
  const Span span = span_of(*study_->capture, study_->lanes[place->lane], item);
  if (!span.overlaps(in_view())) set_view(static_cast<double>(span.start) - length_ / 3, length_);
  const QRect box = layout.box_of(*place).toRect(), area = layout.lanes_area();
  verticalScrollBar()->setValue(layout.scroll + std::min(box.top() - area.top(), 0) +
                                std::max(box.bottom() - area.bottom(), 0));
}

void TimelineView::update_scroll_range() {
  if (study_ == nullptr) return;
  const TimelineLayout layout = timeline_layout();
  verticalScrollBar()->setRange(0, std::max(layout.lanes_height() - layout.lanes_area().height(), 0));
  verticalScrollBar()->setPageStep(layout.lanes_area().height());
  verticalScrollBar()->setSingleStep(layout.row_height());
}

void TimelineView::resizeEvent(QResizeEvent* /*event*/) { update_scroll_range(); }

void TimelineView::paintEvent(QPaintEvent* /*event*/) {
  if (study_ == nullptr) return;
  QPainter painter(viewport());
  paint_timeline(painter, palette(), timeline_layout(), stretch_, picked_);
}

void TimelineView::wheelEvent(QWheelEvent* event) {
  const QPoint turn = event->angleDelta();
  if (event->position().x() < timeline_layout().labels_width()) return QAbstractScrollArea::wheelEvent(event);
  if (event->modifiers().testFlag(Qt::ShiftModifier) || std::abs(turn.x()) > std::abs(turn.y()))
    return pan(-turn.x() - turn.y());
  zoom(std::pow(1.5, turn.y() / 120.0), event->position().x());
}

void TimelineView::keyPressEvent(QKeyEvent* event) {
  const QRect area = timeline_layout().lanes_area();
  switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal:
      return zoom(2, area.center().x());
    case Qt::Key_Minus:
      return zoom(0.5, area.center().x());
    case Qt::Key_Left:
      return pan(-area.width() / 8.0);
    case Qt::Key_Right:
      return pan(area.width() / 8.0);
    case Qt::Key_Home:
      return show_all();
    case Qt::Key_Space:
      return set_stretch(stretch_ ? std::nullopt : std::optional(in_view()));
    default:
      QAbstractScrollArea::keyPressEvent(event);
  }
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
  const bool selects =
      event->button() == Qt::LeftButton && (event->position().y() < timeline_layout().ruler_height() ||
                                            event->modifiers().testFlag(Qt::ShiftModifier));
  drag_ = {event->position(), event->position(), selects};
}

void TimelineView::mouseMoveEvent(QMouseEvent* event) {
  if (!drag_) return;
  const QPointF point = event->position();
  drag_->moved |= (point - drag_->start).manhattanLength() >= QApplication::startDragDistance();
  if (!drag_->moved) return;
  if (drag_->selects) {
    const auto time = [&](double x) {
      return static_cast<Time>(std::clamp(timeline_layout().time_at(x), from_, from_ + length_));
    };
    stretch_ = {time(std::min(drag_->start.x(), point.x())), time(std::max(drag_->start.x(), point.x()))};
    viewport()->update();
  } else {
    pan(drag_->last.x() - point.x());
    verticalScrollBar()->setValue(verticalScrollBar()->value() +
                                  static_cast<int>(drag_->last.y() - point.y()));
  }
  drag_->last = point;
}

void TimelineView::mouseReleaseEvent(QMouseEvent* event) {
  const std::optional<Drag> drag = std::exchange(drag_, std::nullopt);
  if (drag && drag->selects) return set_stretch(drag->moved ? stretch_ : std::nullopt);
  if (!drag || drag->moved) return;
  const auto place = timeline_layout().item_at(event->position());
  Q_EMIT picked(place ? pick_of(place->item) : Pick{});
}

void TimelineView::mouseDoubleClickEvent(QMouseEvent* event) {
  if (const auto place = timeline_layout().item_at(event->position())) Q_EMIT activated(pick_of(place->item));
}

bool TimelineView::viewportEvent(QEvent* event) {
  if (event->type() != QEvent::ToolTip || study_ == nullptr) return QAbstractScrollArea::viewportEvent(event);
  const auto& help = *static_cast<QHelpEvent*>(event);
  const auto place = timeline_layout().item_at(help.pos());
  QString text;
  if (place) {
    const Span span = span_of(*study_->capture, study_->lanes[place->lane], place->item);
    text = theme::plain_tooltip(tr("%1\n%2, from %3")
                                    .arg(to_qt(printable_line(label_of(*study_->capture, place->item))),
                                         to_qt(capture::format_time(span.length())),
                                         to_qt(capture::instant_text(span.start))));
  }
  QToolTip::showText(help.globalPos(), text, this);
  return true;
}

}  // namespace clscope
