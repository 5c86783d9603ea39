#include "ui/panels/capture/timeline_painter.h"

#include <QObject>
#include <QPainter>
#include <QPalette>
#include <cmath>

#include "engine/text/utf8.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr int kPadding = 6;
constexpr double kLeastTickPixels = 110;

// With the digits that the step needs: "1.2505 s", "35 ms".
QString tick_text(double time, double step, double last) {
  const auto [unit, name] = last >= 1e9   ? std::pair(1e9, "s")
                            : last >= 1e6 ? std::pair(1e6, "ms")
                                          : std::pair(1e3, "µs");
  const int digits = std::max(0, static_cast<int>(std::ceil(std::log10(unit / step) - 1e-9)));
  return QString::number(time / unit, 'f', digits) + " " + name;
}

class TimelinePainter {
 public:
  TimelinePainter(QPainter& painter, const QPalette& palette, const TimelineLayout& layout)
      : painter_(painter),
        palette_(palette),
        layout_(layout),
        capture_(*layout.study.capture),
        area_(layout.lanes_area()),
        line_(theme::mix(palette.base().color(), palette.text().color(), 0.14F)),
        plain_(theme::mix(palette.base().color(), palette.text().color(), 0.42F)),
        waiting_(theme::mix(palette.base().color(), palette.text().color(), 0.2F)),
        failed_(theme::text(theme::Tone::Error)) {
    for (std::size_t index = 0; index < series_.size(); ++index)
      series_[index] = theme::series(static_cast<int>(index));
    waits_ = capture::functions_where(
        capture_, [](std::string_view name) { return name == "clFinish" || name == "clWaitForEvents"; });
    queries_ =
        capture::functions_where(capture_, [](std::string_view name) { return name.starts_with("clGet"); });
  }

  void paint_ruler() {
    const double least = layout_.length / area_.width() * kLeastTickPixels;
    const double decade = std::pow(10, std::floor(std::log10(least)));
    const double step = decade * (least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
    painter_.fillRect(0, 0, layout_.size.width(), area_.top(), palette_.window());
    painter_.setPen(theme::muted_text());
    painter_.drawText(QRect(kPadding, 0, area_.left(), area_.top()), Qt::AlignVCenter,
                      QObject::tr("Time since the start"));
    for (auto tick = static_cast<std::int64_t>(std::ceil(layout_.from / step));; ++tick) {
      const double time = static_cast<double>(tick) * step;
      const auto x = static_cast<int>(layout_.x_of(static_cast<capture::Time>(time)));
      if (x > area_.right()) break;
      painter_.fillRect(x, 0, 1, layout_.size.height(), line_);
      const QString text = tick_text(time, step, layout_.from + layout_.length);
      if (x + 4 + painter_.fontMetrics().horizontalAdvance(text) <= area_.right())
        painter_.drawText(QRect(x + 4, 0, 200, area_.top()), Qt::AlignVCenter, text);
    }
  }

  void paint_lanes() {
    const std::vector<capture::Lane>& lanes = layout_.study.lanes;
    int top = layout_.lane_top(0);
    for (std::size_t lane = 0; lane < lanes.size() && top < area_.bottom();
         top += layout_.lane_height(lanes[lane++])) {
      const int height = layout_.lane_height(lanes[lane]);
      if (top + height < area_.top()) continue;
      painter_.setClipRect(area_.adjusted(-area_.left(), 0, 0, 0));
      paint_label(top, height, to_qt(lanes[lane].title), to_qt(printable_line(lanes[lane].subtitle)));
      painter_.fillRect(0, top + height - 1, layout_.size.width(), 1, line_);
      painter_.setClipRect(area_);
      for (std::size_t row = 0; row < lanes[lane].rows.size(); ++row) paint_row(lane, row);
    }
    painter_.setClipping(false);
  }

  void paint_memory() {
    const std::vector<capture::MemoryStep>& steps = layout_.study.memory;
    if (steps.empty()) return;
    const int top = area_.bottom() + 1, height = layout_.memory_height();
    const std::uint64_t peak = std::max<std::uint64_t>(layout_.study.memory_peak, 1);
    painter_.fillRect(0, top, layout_.size.width(), 1, line_);
    paint_label(top, height, QObject::tr("Device memory"),
                QObject::tr("up to %1").arg(bytes_text(layout_.study.memory_peak)));
    const QColor fill = theme::mix(palette_.base().color(), series_[0], 0.45F);
    const auto after = [&](auto first, int x) {
      return std::upper_bound(
          first, steps.end(), layout_.time_at(x),
          [](double time, const capture::MemoryStep& step) { return time < static_cast<double>(step.time); });
    };
    auto next = after(steps.begin(), area_.left());
    for (int x = area_.left(); x <= area_.right(); ++x) {
      std::uint64_t bytes = next == steps.begin() ? 0 : std::prev(next)->bytes;
      const auto end = after(next, x + 1);
      for (int looked = 0; next != end && looked < 32; ++looked) bytes = std::max(bytes, next++->bytes);
      next = end;
      const auto filled =
          static_cast<int>(std::ceil(static_cast<double>(bytes) / static_cast<double>(peak) * (height - 5)));
      if (filled > 0) painter_.fillRect(x, top + height - filled, 1, filled, fill);
    }
  }

  void paint_gaps() {
    for (const capture::Span& gap : capture_.gaps) {
      const QRectF box = band(gap, area_.top());
      painter_.fillRect(box, QBrush(plain_, Qt::BDiagPattern));
      if (box.width() < 8 * layout_.line) continue;
      QRectF text =
          painter_.boundingRect(box, Qt::AlignCenter, QObject::tr("Not recorded")).adjusted(-4, -2, 4, 2);
      painter_.fillRect(text, palette_.base());
      painter_.setPen(palette_.text().color());
      painter_.drawText(text, Qt::AlignCenter, QObject::tr("Not recorded"));
    }
  }

  void paint_stretch(capture::Span stretch) {
    QColor tint = palette_.highlight().color();
    const QRectF box = band(stretch, 0);
    if (box.isEmpty()) return;
    for (const double x : {box.left(), box.right() - 1})
      painter_.fillRect(QRectF(x, 0, 1, box.height()), tint);
    tint.setAlphaF(0.18F);
    painter_.fillRect(box, tint);
  }

  void paint_pick(capture::Item picked) {
    painter_.setClipRect(area_);
    painter_.setRenderHint(QPainter::Antialiasing);
    painter_.setPen(QPen(palette_.text().color(), 1.5));
    std::vector<QRectF> boxes;
    for (const capture::Item item : {picked, capture::counterpart_of(capture_, picked)}) {
      if (const auto place = layout_.place_of(item))
        painter_.drawRect(boxes.emplace_back(layout_.box_of(*place).adjusted(-1, -1, 1, 1)));
    }
    if (boxes.size() < 2) return;
    if (boxes[0].top() > boxes[1].top()) std::swap(boxes[0], boxes[1]);
    painter_.drawLine(boxes[0].bottomLeft(), boxes[1].topLeft());
  }

 private:
  QRectF band(capture::Span span, int top) const {
    const auto x = [&](capture::Time time) {
      return std::clamp<double>(layout_.x_of(time), area_.left(), area_.right() + 1);
    };
    return {QPointF(x(span.start), top), QPointF(x(span.end), layout_.size.height())};
  }

  void paint_label(int top, int height, const QString& title, const QString& subtitle) {
    const int width = area_.left() - 2 * kPadding, middle = top + height / 2;
    painter_.setPen(palette_.text().color());
    painter_.drawText(QRect(kPadding, middle - layout_.line, width, layout_.line), Qt::AlignVCenter, title);
    painter_.setPen(theme::muted_text());
    painter_.drawText(QRect(kPadding, middle, width, layout_.line), Qt::AlignVCenter,
                      painter_.fontMetrics().elidedText(subtitle, Qt::ElideRight, width));
  }

  // Transfers and builds have a colour each, and kernels share the rest.
  QColor colour_of(capture::Work work, capture::Index index) const {
    constexpr std::array kKernelColours{0, 2, 4, 5, 6};
    if (work != capture::Work::Launch) return series_[work == capture::Work::Transfer ? 1 : 3];
    const capture::Index kernel = capture_.launches[index].kernel;
    return series_[kKernelColours[kernel == capture::kNone
                                      ? 0
                                      : layout_.study.kernel_colours[kernel] % kKernelColours.size()]];
  }

  // Invalid for clscope's own time.
  QColor colour_of(capture::Item item) const {
    if (item.kind == capture::Item::Kind::Launch) return colour_of(capture::Work::Launch, item.index);
    if (item.kind == capture::Item::Kind::Transfer) return colour_of(capture::Work::Transfer, item.index);
    if (item.kind != capture::Item::Kind::Call) return {};
    const capture::Call& call = capture_.calls[item.index];
    if (call.status != 0 && !queries_[call.function]) return failed_;
    return call.work != capture::Work::None ? colour_of(call.work, call.index)
           : waits_[call.function]          ? waiting_
                                            : plain_;
  }

  void paint_item(const QRectF& box, capture::Item item) {
    const QColor colour = colour_of(item);
    const QRectF shown = box.width() > 3 ? box.adjusted(0, 0, -1, 0) : box;
    if (colour.isValid()) {
      painter_.fillRect(shown, colour);
    } else {
      painter_.fillRect(shown, theme::background(theme::Tone::Warning));
      painter_.fillRect(shown,
                        QBrush(theme::mix(palette_.base().color(), theme::text(theme::Tone::Warning), 0.45F),
                               Qt::BDiagPattern));
    }
    const QRectF room = shown.intersected(area_).adjusted(3, 0, -2, 0);
    if (room.width() < 2 * layout_.line) return;
    const QColor ground = colour.isValid() ? colour : palette_.base().color();
    painter_.setPen(qGray(ground.rgb()) > 135 ? Qt::black : Qt::white);
    painter_.drawText(
        room, Qt::AlignVCenter,
        painter_.fontMetrics().elidedText(to_qt(printable_line(capture::label_of(capture_, item))),
                                          Qt::ElideRight, static_cast<int>(room.width())));
  }

  // Of the items that start within one pixel, only the first and the last are drawn: the last may be long.
  void paint_row(std::size_t lane, std::size_t row) {
    const capture::Lane& own = layout_.study.lanes[lane];
    const std::vector<capture::Item>& items = own.rows[row];
    const double top = layout_.row_top(lane, row) + 1;
    for (std::size_t index = std::max<std::size_t>(layout_.first_from(own, row, layout_.from), 1) - 1;
         index < items.size();) {
      const capture::Span span = capture::span_of(capture_, own, items[index]);
      const double left = std::floor(std::max<double>(layout_.x_of(span.start), area_.left() - 2));
      if (left > area_.right()) break;
      const double right = std::min<double>(std::round(layout_.x_of(span.end)), area_.right() + 3);
      paint_item({left, top, std::max(right - left, 1.0), layout_.row_height() - 2.0}, items[index]);
      index = std::max(index + 1, layout_.first_from(own, row, layout_.time_at(left + 1), index) - 1);
      if (index < items.size() &&
          layout_.x_of(capture::span_of(capture_, own, items[index]).end) < left + 1.5)
        ++index;
    }
  }

  QPainter& painter_;
  const QPalette& palette_;
  const TimelineLayout& layout_;
  const capture::Capture& capture_;
  QRect area_;
  QColor line_, plain_, waiting_, failed_;
  std::array<QColor, 8> series_;
  std::vector<bool> waits_, queries_;
};

}  // namespace

void paint_timeline(QPainter& painter, const QPalette& palette, const TimelineLayout& layout,
                    std::optional<capture::Span> stretch, capture::Item picked) {
  painter.fillRect(QRect({}, layout.size), palette.base());
  if (layout.lanes_area().width() < 1) return;
  TimelinePainter timeline(painter, palette, layout);
  timeline.paint_ruler();
  timeline.paint_gaps();
  timeline.paint_lanes();
  timeline.paint_memory();
  if (layout.study.lanes.empty() && layout.study.capture->gaps.empty()) {
    painter.setPen(theme::muted_text());
    painter.drawText(layout.lanes_area(), Qt::AlignCenter, QObject::tr("No calls have been recorded."));
  }
  if (stretch) timeline.paint_stretch(*stretch);
  timeline.paint_pick(picked);
}

}  // namespace clscope
