#include "ui/widgets/chart_shapes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <unordered_set>

namespace clscope {
namespace {

constexpr int kPlotColumns = 400;  // a line or a row of bars keeps the extremes of each of these
constexpr int kMostDots = 1500;    // QtCharts makes an item of each
constexpr int kMostMarkedPoints = 48;
constexpr int kMostWhiskers = 200;
constexpr double kWideBand = 0.05;         // of the plot's height
constexpr double kNarrowestSpacedBar = 6;  // pixels
constexpr double kReach = 24;              // pixels

bool has_bounds(const ChartPoint& point) { return std::isfinite(point.low) && std::isfinite(point.high); }

// Where a series' bars lie about their x.
struct Slot {
  double from = 0;
  double to = 0;
};

Slot slot_of(const Chart& chart, std::size_t index) {
  const double pitch = bar_pitch(chart);
  const SeriesStyle style = chart.series[index].style;
  if (style == SeriesStyle::Histogram) return {-0.46 * pitch, 0.46 * pitch};
  if (style == SeriesStyle::Spans) return {-0.3 * pitch, 0.3 * pitch};
  double before = 0;
  double count = 0;
  for (std::size_t i = 0; i < chart.series.size(); ++i) {
    if (chart.series[i].style != SeriesStyle::Bars) continue;
    before += i < index ? 1 : 0;
    ++count;
  }
  const double width = 0.72 * pitch / count;
  const double from = -0.36 * pitch + before * width;
  return {from, from + width * (count > 1 ? 0.92 : 1)};
}

struct Box {
  double from = 0;
  double to = 0;
  double low = 0;
  double high = 0;
};

// Qt's rasteriser keeps a row's edges in a tree that it never balances. Boxes from left to right make it a
// list, and the fill quadratic; so the middle one comes first, then the middles of both halves.
void append_middle_first(std::span<const Box> boxes, std::vector<Box>& ordered) {
  if (boxes.empty()) return;
  const std::size_t middle = boxes.size() / 2;
  ordered.push_back(boxes[middle]);
  append_middle_first(boxes.first(middle), ordered);
  append_middle_first(boxes.subspan(middle + 1), ordered);
}

// One outline for all boxes: between them it runs along their feet and encloses nothing.
ChartArea area_of(std::vector<Box> boxes, const ChartFrame& frame) {
  std::erase_if(boxes, [&](const Box& box) {
    return !std::isfinite(box.from) || !std::isfinite(box.low) || !std::isfinite(box.high) ||
           box.to < frame.x.range.low || box.from > frame.x.range.high;
  });
  if (boxes.size() > kPlotColumns) {
    std::ranges::sort(boxes, {}, &Box::from);
    std::vector<Box> merged;
    for (const Box& box : boxes) {
      if (merged.empty() ||
          frame.x.fraction(box.to) - frame.x.fraction(merged.back().from) > 2.0 / kPlotColumns) {
        merged.push_back(box);
      }
      Box& last = merged.back();
      last = {last.from, box.to, std::min({last.low, box.low, box.high}),
              std::max({last.high, box.low, box.high})};
    }
    boxes = std::move(merged);
  }
  const bool level = std::ranges::all_of(boxes, [&](const Box& box) { return box.low == boxes.front().low; });
  if (level && !frame.horizontal) append_middle_first(std::exchange(boxes, {}), boxes);
  ChartArea area;
  for (const Box& box : boxes) {
    const QPointF start = frame.to_unit(box.from, box.low);
    const QPointF end = frame.to_unit(box.to, box.low);
    area.upper << start << frame.to_unit(box.from, box.high) << frame.to_unit(box.to, box.high) << end;
    area.lower << start << end;
  }
  if (level && !boxes.empty()) area.lower = {area.lower.front(), area.lower.back()};
  return area;
}

SeriesShapes bar_shapes(const ChartSeries& series, Slot slot, const ChartFrame& frame) {
  SeriesShapes shapes;
  std::vector<Box> solid;
  std::vector<Box> band;
  // A count of one among millions, or a span of nanoseconds among seconds, stays visible.
  const auto visible_end = [&](double from, double to, double least) {
    return to > from ? std::max(to, frame.y.value(std::max(0.0, frame.y.fraction(from)) + least)) : to;
  };
  // All bars grow by the same pixel, so that the small ones still differ as their counts do.
  const auto raised = [&](double count) {
    return count > 0 ? frame.y.value(std::max(0.0, frame.y.fraction(count)) + 0.002) : count;
  };
  for (const ChartPoint& point : series.points) {
    const double from = point.x + slot.from;
    const double to = point.x + slot.to;
    if (series.style == SeriesStyle::Spans) {
      if (point.high < frame.y.range.low) continue;
      solid.push_back({from, to, point.low, visible_end(point.low, point.high, 0.002)});
    } else if (series.style == SeriesStyle::Histogram) {
      const bool whole = frame.y.log || frame.y.range.low <= 0;
      solid.push_back({from, to, 0, whole ? raised(point.y) : point.y});
      if (point.high > point.y) band.push_back({from, to, 0, whole ? raised(point.high) : point.high});
    } else {
      solid.push_back({from, to, 0, point.y});
      const double middle = (from + to) / 2;
      if (has_bounds(point) && point.low < point.high && middle >= frame.x.range.low &&
          middle <= frame.x.range.high && shapes.whiskers.size() < kMostWhiskers) {
        shapes.whiskers << QLineF(frame.to_unit(middle, point.low), frame.to_unit(middle, point.high));
      }
    }
  }
  shapes.solid = area_of(std::move(solid), frame);
  shapes.band = area_of(std::move(band), frame);
  return shapes;
}

// The points in view and their two neighbours, with each crowded column cut to its lowest and highest.
std::vector<const ChartPoint*> thinned_line(const ChartSeries& series, const ChartFrame& frame) {
  std::vector<const ChartPoint*> kept;
  double column = NAN;
  std::size_t first = 0;
  for (const ChartPoint& point : series.points) {
    if (!frame.x.holds(point.x) || !frame.y.holds(point.y)) continue;
    const double place =
        std::clamp(std::floor(frame.x.fraction(point.x) * kPlotColumns), -1.0, kPlotColumns + 1.0);
    if (place != column) {
      column = place;
      first = kept.size();
    } else if (place < 0 || place > kPlotColumns) {
      if (place < 0) kept.back() = &point;
      continue;
    }
    kept.push_back(&point);
    if (kept.size() - first == 3) {
      const auto [least, most] = std::minmax({kept[first], kept[first + 1], &point},
                                             [](const auto* a, const auto* b) { return a->y < b->y; });
      kept.pop_back();
      kept[first] = std::min(least, most);
      kept[first + 1] = std::max(least, most);
    }
  }
  return kept;
}

SeriesShapes line_shapes(const ChartSeries& series, const ChartFrame& frame) {
  SeriesShapes shapes;
  for (const ChartPoint* point : thinned_line(series, frame)) {
    shapes.line << frame.to_unit(point->x, point->y);
    if (!has_bounds(*point)) continue;
    shapes.band.upper << frame.to_unit(point->x, point->high);
    shapes.band.lower << frame.to_unit(point->x, point->low);
  }
  const auto is_wide = [&](const ChartPoint& point) {
    return frame.y.fraction(point.high) - frame.y.fraction(point.low) > kWideBand;
  };
  if (series.only_bounds && std::ranges::any_of(series.points, is_wide)) shapes.line.clear();
  if (shapes.line.size() <= kMostMarkedPoints) shapes.dots = shapes.line;
  return shapes;
}

// One dot for each occupied cell of a grid that is coarsened until they are few enough, so outliers stay.
SeriesShapes scatter_shapes(const ChartSeries& series, const ChartFrame& frame) {
  SeriesShapes shapes;
  for (const ChartPoint& point : series.points) {
    if (!frame.x.holds(point.x) || !frame.y.holds(point.y)) continue;
    const QPointF unit = frame.to_unit(point.x, point.y);
    if (QRectF(0, 0, 1, 1).contains(unit)) shapes.dots << unit;
  }
  for (int cells = 256; shapes.dots.size() > kMostDots; cells = cells * 3 / 4) {
    std::unordered_set<int> taken;
    shapes.dots.removeIf([&](QPointF dot) {
      return !taken.insert(static_cast<int>(dot.y() * cells) * 1024 + static_cast<int>(dot.x() * cells))
                  .second;
    });
  }
  return shapes;
}

}  // namespace

QPointF ChartFrame::to_unit(double x_value, double y_value) const {
  double along = std::clamp(x.fraction(x_value), -100.0, 100.0);
  double across = std::clamp(y.fraction(y_value), y.log && y_value <= 0 ? 0.0 : -100.0, 100.0);
  if (flip_x) along = 1 - along;
  if (flip_y) across = 1 - across;
  return horizontal ? QPointF(across, along) : QPointF(along, across);
}

QPointF ChartFrame::from_unit(QPointF unit) const {
  if (horizontal) unit = unit.transposed();
  return {x.value(flip_x ? 1 - unit.x() : unit.x()), y.value(flip_y ? 1 - unit.y() : unit.y())};
}

SeriesShapes shapes_of(const Chart& chart, std::size_t series, const ChartFrame& frame, int width) {
  const ChartSeries& data = chart.series[series];
  if (data.style == SeriesStyle::Line) return line_shapes(data, frame);
  if (data.style == SeriesStyle::Scatter) return scatter_shapes(data, frame);
  Slot slot = slot_of(chart, series);
  // A gap of less than a pixel would show between some bars and not between others.
  const double pitch = bar_pitch(chart);
  const double pixel = (frame.x.range.high - frame.x.range.low) / width;
  if (data.style == SeriesStyle::Histogram && !frame.x.log && pitch - (slot.to - slot.from) < pixel) {
    const double gap = pitch >= kNarrowestSpacedBar * pixel ? pixel : 0;
    slot = {(gap - pitch) / 2, (pitch - gap) / 2};
  }
  return bar_shapes(data, slot, frame);
}

std::optional<ChartHit> hit_at(const Chart& chart, const ChartFrame& frame, QPointF unit, QSizeF size) {
  const QPointF at = frame.from_unit(unit);
  std::optional<ChartHit> best;
  double nearest = kReach;
  for (std::size_t s = 0; s < chart.series.size(); ++s) {
    const ChartSeries& series = chart.series[s];
    const bool bars = series.style != SeriesStyle::Line && series.style != SeriesStyle::Scatter;
    const Slot slot = bars ? slot_of(chart, s) : Slot{};
    for (std::size_t p = 0; p < series.points.size(); ++p) {
      const ChartPoint& point = series.points[p];
      double y = bars ? at.y() : point.y;
      if (series.style == SeriesStyle::Spans) y = std::min(std::max(y, point.low), point.high);
      const QPointF offset =
          frame.to_unit(std::clamp(at.x(), point.x + slot.from, point.x + slot.to), y) - unit;
      const double distance = std::hypot(offset.x() * size.width(), offset.y() * size.height());
      if (distance < nearest) {
        nearest = distance;
        best = ChartHit{static_cast<int>(s), static_cast<int>(p)};
      }
    }
  }
  return best;
}

// From dark blue through green to yellow: lightness rises all the way, so it reads without hue.
QRgb heat_colour(double fraction) {
  constexpr std::array<std::array<double, 3>, 5> kStops{
      {{78, 62, 156}, {48, 112, 170}, {32, 156, 144}, {124, 200, 92}, {250, 226, 60}}};
  const double place = std::clamp(fraction, 0.0, 1.0) * (kStops.size() - 1);
  const std::size_t stop = std::min(static_cast<std::size_t>(place), kStops.size() - 2);
  const auto channel = [&](std::size_t c) {
    return static_cast<int>(
        std::lerp(kStops.at(stop).at(c), kStops.at(stop + 1).at(c), place - static_cast<double>(stop)));
  };
  return qRgb(channel(0), channel(1), channel(2));
}

HeatImage image_of(const HeatMap& map) {
  HeatImage heat{QImage(map.columns, map.rows, QImage::Format_ARGB32), {{HUGE_VAL, -HUGE_VAL}, map.log}};
  ChartRange& range = heat.scale.range;
  for (const double value : map.values) {
    if (heat.scale.holds(value)) range = {std::min(range.low, value), std::max(range.high, value)};
  }
  if (range.low > range.high) range = {1, 1};
  std::size_t cell = 0;
  for (int row = 0; row < heat.image.height(); ++row) {
    auto* line = reinterpret_cast<QRgb*>(heat.image.scanLine(row));
    for (int column = 0; column < map.columns; ++column, ++cell) {
      const double value = cell < map.values.size() ? map.values[cell] : NAN;
      line[column] =
          heat.scale.holds(value) ? heat_colour(range.low < range.high ? heat.scale.fraction(value) : 0) : 0;
    }
  }
  return heat;
}

}  // namespace clscope
