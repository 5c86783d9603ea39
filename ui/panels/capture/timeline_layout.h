// Where times and lanes lie in the timeline's picture.
#pragma once

#include <QRectF>
#include <optional>

#include "ui/panels/capture/study.h"

namespace clscope {

struct TimelineLayout {
  const CaptureStudy& study;
  QSize size;
  int line = 0;                 // the height of a line of text
  int scroll = 0;               // of the lanes, in pixels
  double from = 0, length = 1;  // the nanoseconds that are in view

  int labels_width() const { return 10 * line; }
  int ruler_height() const { return line + 8; }
  int row_height() const { return line + 6; }
  int memory_height() const { return study.memory.empty() ? 0 : 2 * line + 6; }
  int lane_height(const capture::Lane& lane) const {
    return std::max(static_cast<int>(lane.rows.size()) * row_height() + 8, 2 * line + 6);
  }
  int lanes_height() const;
  // Right of the labels and between the ruler and the memory track.
  QRect lanes_area() const {
    return {labels_width(), ruler_height(), size.width() - labels_width(),
            size.height() - ruler_height() - memory_height()};
  }
  int lane_top(std::size_t lane) const;
  double row_top(std::size_t lane, std::size_t row) const;

  double x_of(capture::Time time) const {
    return labels_width() + (static_cast<double>(time) - from) / length * lanes_area().width();
  }
  double time_at(double x) const { return from + (x - labels_width()) / lanes_area().width() * length; }

  // The first of a row's items from `first` on that starts at that time or later.
  std::size_t first_from(const capture::Lane& lane, std::size_t row, double time,
                         std::size_t first = 0) const;

  struct Place {
    std::size_t lane = 0, row = 0;
    capture::Item item;
  };
  std::optional<Place> item_at(QPointF point) const;
  std::optional<Place> place_of(capture::Item item) const;
  QRectF box_of(const Place& place) const;
};

}  // namespace clscope
