#include "ui/panels/devices/measurement_charts.h"

#include <algorithm>

#include "engine/devices/report/property_sheet.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

using Devices = std::vector<ReportedDevice>;

ChartPoint point_of(double x, const Figure& figure) {
  const auto text = [&](double value) { return to_qt(quantity_text(figure.quantity, value)); };
  const QString subject =
      to_qt(names_of(figure.quantity).label) + (figure.bytes == 0 ? "" : ", " + bytes_text(figure.bytes));
  return {x, figure.median, figure.low, figure.high,
          QString("%1\nMedian %2\n80% of the samples: %3 to %4")
              .arg(subject, text(figure.median), text(figure.low), text(figure.high))};
}

Chart chart_by_size(const Devices& devices, const QString& title,
                    std::initializer_list<Quantity> quantities) {
  Chart chart{.title = title,
              .x = {.title = "Buffer size", .unit = AxisUnit::Bytes, .log = true},
              .y = {.title = "GB/s"}};
  const std::vector<std::string> titles = device_titles(devices);
  double highest = 0;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    for (const Quantity quantity : quantities) {
      QStringList name;
      if (devices.size() > 1) name.append(to_qt(titles[i]));
      if (devices.size() == 1 || quantities.size() > 1) name.append(to_qt(names_of(quantity).label));
      ChartSeries series{.name = name.join(": "), .style = SeriesStyle::Line};
      for (const Figure& figure : devices[i].measurements) {
        if (figure.quantity != quantity) continue;
        series.points.push_back(point_of(static_cast<double>(figure.bytes), figure));
        highest = std::max(highest, figure.high);
      }
      std::ranges::sort(series.points, {}, &ChartPoint::x);
      if (!series.points.empty()) chart.series.push_back(std::move(series));
    }
  }
  // One series has no legend to name its device.
  if (devices.size() > 1 && chart.series.size() == 1) chart.title += ": " + chart.series.front().name;
  if (highest > 0) chart.y.range = ChartRange{0, 1.08 * highest};
  return chart;
}

}  // namespace

Chart bandwidth_chart(const Devices& devices) {
  return chart_by_size(devices, "Reading device memory (small buffers stay in the caches)",
                       {Quantity::Bandwidth});
}

Chart transfer_chart(const Devices& devices) {
  return chart_by_size(devices, "Copies between ordinary host memory and the device",
                       {Quantity::ToDevice, Quantity::FromDevice});
}

Chart arithmetic_chart(const Devices& devices) {
  Chart chart{.title = "Multiply-add throughput beside the estimate",
              .x = {.title = "Number type", .categories = {"fp32, estimated"}},
              .y = {.title = "Billion operations a second"}};
  std::vector<Quantity> shown;
  for (const Quantity quantity : {Quantity::Fp32, Quantity::Fp64, Quantity::Fp16, Quantity::Int32}) {
    if (std::ranges::none_of(devices,
                             [&](const auto& device) { return headline(device.measurements, quantity); }))
      continue;
    shown.push_back(quantity);
    chart.x.categories.append(to_qt(names_of(quantity).key));
  }
  const std::vector<std::string> titles = device_titles(devices);
  for (std::size_t i = 0; i < devices.size() && !shown.empty(); ++i) {
    ChartSeries& series = chart.series.emplace_back(ChartSeries{.name = to_qt(titles[i])});
    if (const std::optional<double> peak = devices[i].info.estimated_gflops) {
      series.points.push_back({.x = 0,
                               .y = *peak,
                               .tooltip = to_qt("Estimated " + quantity_text(Quantity::Fp32, *peak) + "\n" +
                                                devices[i].info.estimate_basis)});
    }
    for (std::size_t place = 0; place < shown.size(); ++place) {
      if (const Figure* figure = headline(devices[i].measurements, shown[place])) {
        series.points.push_back(point_of(static_cast<double>(place + 1), *figure));
      }
    }
  }
  return chart;
}

Chart latency_chart(const Devices& devices) {
  Chart chart{.title = "From enqueueing an idle kernel to its end, seen from the host",
              .x = {.title = "Device"},
              .y = {.title = "Microseconds"},
              .horizontal = true};
  ChartSeries series{.name = "Launch latency"};
  const std::vector<std::string> titles = device_titles(devices);
  for (std::size_t i = 0; i < devices.size(); ++i) {
    if (const Figure* figure = headline(devices[i].measurements, Quantity::Latency)) {
      series.points.push_back(point_of(static_cast<double>(chart.x.categories.size()), *figure));
      chart.x.categories.append(to_qt(titles[i]));
    }
  }
  if (!series.points.empty()) chart.series.push_back(std::move(series));
  return chart;
}

}  // namespace clscope
