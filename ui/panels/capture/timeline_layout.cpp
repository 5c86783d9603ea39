#include "ui/panels/capture/timeline_layout.h"

#include <algorithm>

namespace clscope {

int TimelineLayout::lanes_height() const { return lane_top(study.lanes.size()) - lane_top(0); }

int TimelineLayout::lane_top(std::size_t lane) const {
  int top = ruler_height() - scroll;
  for (std::size_t above = 0; above < lane; ++above) top += lane_height(study.lanes[above]);
  return top;
}

double TimelineLayout::row_top(std::size_t lane, std::size_t row) const {
  const capture::Lane& own = study.lanes[lane];
  const int margin = (lane_height(own) - static_cast<int>(own.rows.size()) * row_height()) / 2;
  return lane_top(lane) + margin + static_cast<int>(row) * row_height();
}

std::size_t TimelineLayout::first_from(const capture::Lane& lane, std::size_t row, double time,
                                       std::size_t first) const {
  const std::vector<capture::Item>& items = lane.rows[row];
  const auto is_earlier = [&](capture::Item item) {
    return static_cast<double>(capture::span_of(*study.capture, lane, item).start) < time;
  };
  // The answer is mostly near, so the steps double before they halve.
  std::size_t step = 1;
  for (; first + step < items.size() && is_earlier(items[first + step]); step *= 2) first += step;
  const auto end = items.begin() + static_cast<std::ptrdiff_t>(std::min(first + step, items.size()));
  return static_cast<std::size_t>(
      std::partition_point(std::min(items.begin() + static_cast<std::ptrdiff_t>(first), end), end,
                           is_earlier) -
      items.begin());
}

std::optional<TimelineLayout::Place> TimelineLayout::item_at(QPointF point) const {
  constexpr double kReach = 4;
  if (!lanes_area().contains(point.toPoint())) return std::nullopt;
  std::size_t lane = 0;
  for (int top = lane_top(0);
       lane < study.lanes.size() && point.y() >= (top += lane_height(study.lanes[lane]));)
    ++lane;
  if (lane == study.lanes.size()) return std::nullopt;
  const capture::Lane& own = study.lanes[lane];
  const auto row = static_cast<std::size_t>(std::clamp((point.y() - row_top(lane, 0)) / row_height(), 0.0,
                                                       static_cast<double>(own.rows.size() - 1)));
  const std::size_t next = first_from(own, row, time_at(point.x()));
  std::optional<Place> nearest;
  double least = kReach;
  for (std::size_t index = next == 0 ? 0 : next - 1; index <= next && index < own.rows[row].size(); ++index) {
    const capture::Span span = capture::span_of(*study.capture, own, own.rows[row][index]);
    const double distance = std::max({x_of(span.start) - point.x(), point.x() - x_of(span.end), 0.0});
    if (distance >= least) continue;
    least = distance;
    nearest = {lane, row, own.rows[row][index]};
  }
  return nearest;
}

std::optional<TimelineLayout::Place> TimelineLayout::place_of(capture::Item item) const {
  for (std::size_t lane = 0; item.index != capture::kNone && lane < study.lanes.size(); ++lane) {
    const capture::Lane& own = study.lanes[lane];
    const capture::Time start = capture::span_of(*study.capture, own, item).start;
    for (std::size_t row = 0; row < own.rows.size(); ++row) {
      const std::vector<capture::Item>& items = own.rows[row];
      for (std::size_t index = first_from(own, row, static_cast<double>(start));
           index < items.size() && capture::span_of(*study.capture, own, items[index]).start <= start;
           ++index) {
        if (items[index] == item) return Place{lane, row, item};
      }
    }
  }
  return std::nullopt;
}

QRectF TimelineLayout::box_of(const Place& place) const {
  const capture::Span span = capture::span_of(*study.capture, study.lanes[place.lane], place.item);
  // A painter cannot take the coordinates of what is millions of screens away.
  const auto x = [&](capture::Time time) { return std::clamp(x_of(time), -20.0, size.width() + 20.0); };
  return {x(span.start), row_top(place.lane, place.row) + 1, std::max(x(span.end) - x(span.start), 1.0),
          row_height() - 2.0};
}

}  // namespace clscope
