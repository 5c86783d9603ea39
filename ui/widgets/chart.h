// What a chart shows, as plain values. ChartView draws it.
#pragma once

#include <QString>
#include <QStringList>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <vector>

namespace clscope {

// A point whose x or y is not finite is left out, as is one at or below zero on a log axis.
struct ChartPoint {
  double x = 0;  // on an axis of categories, the category's index
  double y = 0;
  double low = std::numeric_limits<double>::quiet_NaN();  // `low` and `high` span the band or the whisker
  double high = std::numeric_limits<double>::quiet_NaN();
  QString tooltip;         // plain text; empty for the coordinates
  std::size_t source = 0;  // for the chart's maker: what the point stands for
};

enum class SeriesStyle : std::uint8_t {
  Bars,       // from zero to y, with whiskers; several series stand side by side
  Histogram,  // touching bars from zero to y, continued by a lighter band up to `high`
  Spans,      // bars from `low` to `high` alone, as in a timeline; several series share a category
  Line,       // points in the order of x, over a lighter band
  Scatter,
};

constexpr int kGreySeries = -2;  // a ChartSeries::colour for what is only the background to others

struct ChartSeries {
  QString name;  // for the legend, which appears once there are two names
  SeriesStyle style = SeriesStyle::Bars;
  std::vector<ChartPoint> points;
  QString band_name;         // the legend's name for the lighter band
  int colour = -1;           // a place in the theme's series colours; -1 for the series' own place
  bool only_bounds = false;  // y is no value, so a line is left out where its band is wide enough to see
};

// Days and microseconds count from 1970. An exponent is labelled with that power of ten.
enum class AxisUnit : std::uint8_t { Number, Integer, Bytes, Days, Microseconds, Exponent };

struct ChartTick {
  double value = 0;
  QString label;
  bool operator==(const ChartTick&) const = default;
};

struct ChartRange {
  double low = 0;
  double high = 0;
  bool operator==(const ChartRange&) const = default;
};

struct ChartAxis {
  QString title;  // with its unit: "Bandwidth (GB/s)"
  AxisUnit unit = AxisUnit::Number;
  bool log = false;
  QStringList categories;            // if any, the labels of 0, 1, 2, ...; they may repeat
  std::optional<ChartRange> range;   // otherwise that of the data
  std::vector<ChartTick> set_apart;  // labels beyond the scale's upper end, such as "NULL"
  bool reversed = false;
};

// Cells that fill the ranges of both axes, or stand at 0, 1, 2, ... where an axis has no range.
struct HeatMap {
  int columns = 0;
  int rows = 0;
  std::vector<double> values;  // [row * columns + column]; one that is not finite stays blank
  QString title;               // of the colour scale
  bool log = false;
  std::function<QString(int column, int row)> tooltip;  // optional
};

// Every text is shown as plain text.
struct Chart {
  QString title;
  ChartAxis x;
  ChartAxis y;
  std::vector<ChartSeries> series;
  std::optional<HeatMap> heat_map;
  bool horizontal = false;  // x runs down the left side and y along the bottom, for long category names
  QString empty_text;       // shown in place of a chart without data
  QString footnote;         // under a copied or exported picture, which has no window around it to say that
};

}  // namespace clscope
