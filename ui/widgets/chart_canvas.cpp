#include "ui/widgets/chart_canvas.h"

#include <QAreaSeries>
#include <QCategoryAxis>
#include <QGraphicsLayout>
#include <QLineSeries>
#include <QMouseEvent>
#include <QScatterSeries>
#include <algorithm>

#include "ui/models/value_text.h"
#include "ui/widgets/theme.h"

namespace clscope {
namespace {

constexpr int kPadding = 8;
constexpr int kSwatch = 10;
constexpr int kMostValueTicks = 9;     // up the side
constexpr int kMostThickPoints = 200;  // a wide pen is slow on a long, jagged line

QColor ink(const QPalette& palette, float strength) {
  return theme::mix(palette.color(QPalette::Base), palette.color(QPalette::Text), strength);
}

double to_seven_digits(double value) { return label_of({}, value).toDouble(); }

// QtCharts reads every text as HTML.
QString markup(const QString& text, const QFont& font, int width) {
  return QFontMetrics(font).elidedText(text.left(200).simplified(), Qt::ElideRight, width).toHtmlEscaped();
}

void replace(QXYSeries* series, const QList<QPointF>& points) {
  if (series->points() != points) series->replace(points);
}

void replace(QAreaSeries* series, const ChartArea& area, const QColor& colour) {
  series->setVisible(!area.upper.isEmpty());
  series->setBrush(colour);
  replace(series->lowerSeries(), area.lower);
  replace(series->upperSeries(), area.upper);
}

bool has_legend(const Chart& chart) {
  int names = 0;
  for (const ChartSeries& series : chart.series) {
    names += static_cast<int>(!series.name.isEmpty()) + static_cast<int>(!series.band_name.isEmpty());
  }
  return names > 1;
}

// Every text around the plot but the ticks' labels.
QStringList captions_of(const Chart& chart) {
  QStringList captions{chart.title, chart.x.title, chart.y.title};
  for (const ChartSeries& series : chart.series)
    captions << series.name << series.band_name << QString::number(series.colour);
  return captions;
}

bool is_histogram(const Chart& chart) {
  return !chart.heat_map && has_data(chart) &&
         std::ranges::all_of(
             chart.series, [](const ChartSeries& series) { return series.style == SeriesStyle::Histogram; });
}

// How many ticks there is room for along `length` pixels.
int most_ticks(const ChartAxis& axis, const QFontMetrics& metrics, int length, bool along_bottom) {
  const int letter = metrics.horizontalAdvance('0');
  if (axis.categories.isEmpty()) {
    return along_bottom ? length / (8 * letter)
                        : std::min(kMostValueTicks, length / (metrics.height() * 7 / 4));
  }
  if (!along_bottom) return length / (metrics.height() * 5 / 4);
  const int most = length / (6 * letter);
  if (axis.categories.size() <= most) return most;
  // Some names are left out in any case, so those that stay are shown whole.
  qsizetype longest = 0;
  for (const QString& name : axis.categories) longest = std::max(longest, name.size());
  return std::min(most, length / (letter * static_cast<int>(std::min<qsizetype>(longest, 20) + 2)));
}

}  // namespace

bool has_data(const Chart& chart) {
  return (chart.heat_map && !chart.heat_map->values.empty()) ||
         std::ranges::any_of(chart.series, [](const ChartSeries& series) { return !series.points.empty(); });
}

ChartCanvas::ChartCanvas(QWidget* parent) : QChartView(parent) {
  setRenderHint(QPainter::Antialiasing);
  setFrameShape(QFrame::NoFrame);
  setFocusPolicy(Qt::NoFocus);
  setContextMenuPolicy(Qt::NoContextMenu);
  setAcceptDrops(false);
  setInteractive(false);
  setViewportUpdateMode(QGraphicsView::NoViewportUpdate);
  viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
  viewport()->setAcceptDrops(false);
  viewport()->setMouseTracking(true);
  scene()->setItemIndexMethod(QGraphicsScene::NoIndex);
  chart()->legend()->hide();  // it would take a row of its own; ours shares the title's
  chart()->setBackgroundVisible(false);
  chart()->layout()->setContentsMargins(0, 0, 0, 0);
  chart()->setMinimumSize(1, 1);
  for (Axis* axis : {&bottom_, &left_}) {
    axis->item = new QCategoryAxis;
    axis->item->setRange(0, 1);
    axis->item->setStartValue(-1);
    axis->item->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
    axis->item->setTruncateLabels(false);
    axis->item->setGridLineVisible(false);  // its grid has a further line at the end, with no label
    chart()->addAxis(axis->item, axis == &left_ ? Qt::AlignLeft : Qt::AlignBottom);
  }
  restyle();
}

void ChartCanvas::show_chart(const Chart& data, const ChartFrame& frame, bool data_changed) {
  data_ = &data;
  frame_ = frame;
  if (data_changed) heat_ = data.heat_map ? image_of(*data.heat_map) : HeatImage{};
  chart()->setVisible(has_data(data));
  const bool header = !data.title.isEmpty() || has_legend(data) || data.heat_map;
  const QMargins margins(2, kPadding + (header ? fontMetrics().height() + kPadding : 2), 2 * kPadding, 0);
  if (chart()->margins() != margins) chart()->setMargins(margins);
  const bool same_ticks = !relabel();
  fill_layers();
  // While a brush moves, often only the bars change, and text takes longer to draw than they do.
  const QStringList captions = is_histogram(data) ? captions_of(data) : QStringList();
  const bool same_captions = std::exchange(histogram_captions_, captions) == captions && !captions.isEmpty();
  viewport()->update(same_ticks && same_captions ? plot_with_edges() : rect());
}

void ChartCanvas::show_brush(QRectF brush) {
  if (std::exchange(brush_, brush) == brush) return;
  viewport()->update(plot_with_edges());
}

// As it was last laid out: whatever moves the plot repaints everything.
QRect ChartCanvas::plot_with_edges() const {
  return chart()->plotArea().toAlignedRect().adjusted(-2, -2, 2, 2);
}

QRectF ChartCanvas::plot() const {
  chart()->layout()->activate();
  return chart()->plotArea();
}

QPointF ChartCanvas::pixel_of(QPointF unit) const {
  const QRectF area = plot();
  return {area.left() + unit.x() * area.width(), area.bottom() - unit.y() * area.height()};
}

QPointF ChartCanvas::unit_of(QPointF pixel) const {
  const QRectF area = plot();
  return {(pixel.x() - area.left()) / std::max(1.0, area.width()),
          (area.bottom() - pixel.y()) / std::max(1.0, area.height())};
}

QRectF ChartCanvas::pixels_of(QRectF unit) const {
  return QRectF(pixel_of(unit.topLeft()), pixel_of(unit.bottomRight())).normalized();
}

void ChartCanvas::restyle() {
  small_font_ = font();
  if (font().pointSizeF() > 0) small_font_.setPointSizeF(std::max(8.0, font().pointSizeF() * 0.9));
  for (QCategoryAxis* axis : {bottom_.item, left_.item}) {
    axis->setLabelsFont(small_font_);
    axis->setTitleFont(small_font_);
    axis->setLabelsColor(ink(palette(), 0.75F));
    axis->setTitleBrush(ink(palette(), 0.75F));
    axis->setLinePen(QPen(ink(palette(), 0.3F), 1));
  }
}

bool ChartCanvas::relabel() {
  const bool bottom_changed = relabel(bottom_, !frame_.horizontal, true);
  return relabel(left_, frame_.horizontal, false) || bottom_changed;
}

bool ChartCanvas::relabel(Axis& axis, bool shows_x, bool along_bottom) {
  ChartAxis source = shows_x ? data_->x : data_->y;
  if (data_->heat_map && !source.range) source.unit = AxisUnit::Integer;
  const ChartScale& scale = shows_x ? frame_.x : frame_.y;
  const QFontMetrics metrics(small_font_);
  const int letter = metrics.horizontalAdvance('0');
  const int length = std::max(40, along_bottom ? width() - 70 : height() - 70);
  const bool named = !source.categories.isEmpty();
  const int most = most_ticks(source, metrics, length, along_bottom);

  std::vector<ChartTick> ticks = ticks_of(source, scale, most);
  if (along_bottom && !named) {
    int widest = 0;
    for (const ChartTick& tick : ticks) widest = std::max(widest, metrics.horizontalAdvance(tick.label));
    if (length / (widest + 2 * letter) < most)
      ticks = ticks_of(source, scale, length / (widest + 2 * letter));
  }
  int room = width() * 3 / 10;
  if (along_bottom) room = named ? length / std::max(1, static_cast<int>(ticks.size())) - letter : length;
  const bool flipped = shows_x ? frame_.flip_x : frame_.flip_y;
  if (along_bottom && !named && !flipped && ticks.size() > 2) {
    const double room_after = (1 - scale.fraction(ticks.back().value)) * length + 2 * kPadding;
    if (metrics.horizontalAdvance(ticks.back().label) > 2 * room_after) ticks.pop_back();
  }
  for (ChartTick& tick : ticks) {
    const double fraction = std::clamp(scale.fraction(tick.value), 0.0, 1.0);
    tick = {flipped ? 1 - fraction : fraction, markup(tick.label, small_font_, room)};
  }
  if (flipped) std::ranges::reverse(ticks);

  axis.item->setTitleText(markup(source.title, small_font_, length));
  axis.item->setLineVisible(shows_x || data_->heat_map);
  if (ticks == axis.ticks) return false;
  const QStringList old_labels = axis.item->categoriesLabels();
  for (auto label = old_labels.rbegin(); label != old_labels.rend(); ++label) axis.item->remove(*label);
  // QtCharts drops a label that equals an earlier one; a comment makes each different.
  int number = 0;
  for (const ChartTick& tick : ticks) {
    axis.item->append(tick.label + QStringLiteral("<!--%1-->").arg(number++), tick.value);
  }
  axis.ticks = std::move(ticks);
  return true;
}

void ChartCanvas::add_layer() {
  const auto attach = [&](auto* series) {
    chart()->addSeries(series);
    series->attachAxis(bottom_.item);
    series->attachAxis(left_.item);
    series->setPen(QPen(Qt::NoPen));
    return series;
  };
  const auto area = [&] {
    auto* series = new QAreaSeries;
    series->setUpperSeries(new QLineSeries(series));
    series->setLowerSeries(new QLineSeries(series));
    return attach(series);
  };
  layers_.push_back({area(), area(), attach(new QLineSeries), attach(new QScatterSeries)});
}

void ChartCanvas::fill_layers() {
  while (layers_.size() < data_->series.size()) add_layer();
  // Smoothing the edges of an area with many corners takes tens of milliseconds, and bars gain nothing by it.
  constexpr int kMostSmoothCorners = 100;
  bool smooth = true;
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    Layer& layer = layers_[i];
    const bool used = i < data_->series.size();
    const SeriesShapes shapes =
        used ? shapes_of(*data_, i, frame_, std::max(40, width() - 70)) : SeriesShapes{};
    const QColor colour = used ? colour_of(i) : QColor(Qt::transparent);
    replace(layer.band, shapes.band, used ? band_colour(i) : colour);
    replace(layer.solid, shapes.solid, colour);
    layer.line->setPen(QPen(colour, shapes.line.size() > kMostThickPoints ? 1 : 2));
    replace(layer.line, shapes.line);
    QColor dot = colour;
    if (shapes.dots.size() > kMostThickPoints) dot.setAlphaF(0.6F);
    layer.dots->setBrush(dot);
    layer.dots->setMarkerSize(shapes.dots.size() > kMostThickPoints ? 4 : 6);
    replace(layer.dots, shapes.dots);
    layer.whiskers = shapes.whiskers;
    for (const QAreaSeries* area : {layer.band, layer.solid})
      smooth &= area->upperSeries()->count() <= kMostSmoothCorners;
  }
  setRenderHint(QPainter::Antialiasing, smooth);
}

QColor ChartCanvas::colour_of(std::size_t series) const {
  const int chosen = data_->series[series].colour;
  if (chosen == kGreySeries) return ink(palette(), 0.24F);
  return theme::series(chosen >= 0 ? chosen : static_cast<int>(series));
}

QColor ChartCanvas::band_colour(std::size_t series) const {
  QColor colour = colour_of(series);
  // A histogram's band covers what is behind it; the bands of several lines show through each other.
  if (data_->series[series].style == SeriesStyle::Histogram)
    return theme::mix(palette().color(QPalette::Base), colour, theme::is_dark() ? 0.52F : 0.42F);
  colour.setAlphaF(0.25F);
  return colour;
}

void ChartCanvas::drawBackground(QPainter* painter, const QRectF& exposed) {
  painter->fillRect(exposed.adjusted(-1, -1, 1, 1), palette().base());
  if (heat_.image.isNull()) return draw_grid(*painter);
  const ChartRange x = full_x_scale(*data_).range;
  const ChartRange y = full_y_scale(*data_).range;
  const QPointF first = pixel_of(frame_.to_unit(x.low, y.low));
  const QPointF span = pixel_of(frame_.to_unit(x.high, y.high)) - first;
  painter->save();
  painter->setClipRect(plot());
  painter->translate(first);
  painter->scale(span.x() / heat_.image.width(), span.y() / heat_.image.height());
  painter->drawImage(0, 0, heat_.image);
  painter->restore();
}

void ChartCanvas::draw_grid(QPainter& painter) const {
  if (data_ == nullptr || !has_data(*data_)) return;
  const QRect area = plot().toRect();
  if (!brush_.isNull()) {
    painter.fillRect(pixels_of(brush_) & area,
                     theme::mix(palette().color(QPalette::Base), theme::series(1), 0.1F));
  }
  for (const ChartTick& tick : (frame_.horizontal ? bottom_ : left_).ticks) {
    const QPoint at = pixel_of({tick.value, tick.value}).toPoint();
    painter.fillRect(frame_.horizontal ? QRect(at.x(), area.top(), 1, area.height())
                                       : QRect(area.left(), at.y(), area.width(), 1),
                     ink(palette(), 0.09F));
  }
}

void ChartCanvas::drawForeground(QPainter* painter, const QRectF& exposed) {
  if (data_ == nullptr) return;
  painter->save();
  if (exposed.top() < kPadding + fontMetrics().height()) draw_header(*painter);
  if (has_data(*data_)) {
    draw_marks(*painter);
  } else {
    painter->setFont(font());
    painter->setPen(ink(palette(), 0.65F));
    painter->drawText(rect().adjusted(2 * kPadding, 0, -2 * kPadding, 0), Qt::AlignCenter | Qt::TextWordWrap,
                      data_->empty_text);
  }
  painter->restore();
}

void ChartCanvas::draw_header(QPainter& painter) const {
  QRect row(kPadding, kPadding - 2, width() - 2 * kPadding, fontMetrics().height());
  painter.setFont(small_font_);
  painter.setPen(ink(palette(), 0.75F));
  if (!heat_.image.isNull()) {
    row.setRight(draw_colour_scale(painter, row));
  } else if (has_legend(*data_) && has_data(*data_)) {
    row.setRight(draw_legend(painter, row));
  }
  QFont bold = font();
  bold.setBold(true);
  painter.setFont(bold);
  painter.setPen(palette().color(QPalette::Text));
  painter.drawText(row, Qt::AlignVCenter,
                   QFontMetrics(bold).elidedText(data_->title.simplified(), Qt::ElideRight, row.width()));
}

// Returns the left edge of what it drew.
int ChartCanvas::draw_legend(QPainter& painter, QRect row) const {
  std::vector<std::pair<QString, QColor>> entries;
  for (std::size_t i = 0; i < data_->series.size(); ++i) {
    const ChartSeries& series = data_->series[i];
    if (!series.name.isEmpty()) entries.emplace_back(series.name, colour_of(i));
    if (!series.band_name.isEmpty()) entries.emplace_back(series.band_name, band_colour(i));
  }
  const QFontMetrics metrics(small_font_);
  const int frame = kSwatch + 4 + kPadding + 2;
  const int room = data_->title.isEmpty() ? row.width() : row.width() * 2 / 3;
  int needed = 0;
  for (const auto& entry : entries) needed += metrics.horizontalAdvance(entry.first) + frame;
  const int widest = needed <= room ? room : room / static_cast<int>(entries.size()) - frame;
  int left = row.right();
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
    const QString name = metrics.elidedText(entry->first, Qt::ElideRight, widest);
    left -= metrics.horizontalAdvance(name) + frame;
    painter.fillRect(left + kPadding, row.center().y() - kSwatch / 2 + 1, kSwatch, kSwatch, entry->second);
    painter.drawText(QRect(left + kPadding + kSwatch + 4, row.top(), room, row.height()), Qt::AlignVCenter,
                     name);
  }
  return left;
}

int ChartCanvas::draw_colour_scale(QPainter& painter, QRect row) const {
  constexpr int kWidth = 80;
  const QFontMetrics metrics(small_font_);
  const QString low =
      data_->heat_map->title + "  " + readable_text(to_seven_digits(heat_.scale.range.low)) + ' ';
  const QString high =
      ' ' + readable_text(to_seven_digits(heat_.scale.range.high)) + (heat_.scale.log ? " (log)" : "");
  const int left = row.right() - metrics.horizontalAdvance(high) - kWidth;
  for (int x = 0; x < kWidth; x += 2) {
    painter.fillRect(left + x, row.center().y() - kSwatch / 2 + 1, 2, kSwatch,
                     QColor(heat_colour(double(x) / kWidth)));
  }
  painter.drawText(row, Qt::AlignVCenter | Qt::AlignRight, high);
  row.setRight(left);
  painter.drawText(row, Qt::AlignVCenter | Qt::AlignRight, low);
  return left - metrics.horizontalAdvance(low) - kPadding;
}

void ChartCanvas::draw_marks(QPainter& painter) const {
  const QRectF area = plot();
  painter.setClipRect(area.adjusted(-1, -1, 1, 1));
  painter.setPen(QPen(palette().color(QPalette::Text), 1.2));
  const QPointF cap = frame_.horizontal ? QPointF(0, 4) : QPointF(4, 0);
  for (const Layer& layer : layers_) {
    for (const QLineF& whisker : layer.whiskers) {
      const QPointF low = pixel_of(whisker.p1());
      const QPointF high = pixel_of(whisker.p2());
      painter.drawLines(QList<QLineF>{{low, high}, {low - cap, low + cap}, {high - cap, high + cap}});
    }
  }
  if (!brush_.isNull()) {
    const QRectF chosen = pixels_of(brush_);
    painter.setPen(QPen(theme::series(1), 2));
    painter.drawLine(chosen.topLeft(), chosen.bottomLeft());
    painter.drawLine(chosen.topRight(), chosen.bottomRight());
  }
  if (parentWidget()->hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange)) {
    painter.setClipping(false);
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(palette().color(QPalette::Highlight), 2));
    painter.drawRect(rect().adjusted(1, 1, -1, -1));
  }
}

// ChartView handles the mouse, and QChartView crashes on a press where its scene has no item.
void ChartCanvas::mousePressEvent(QMouseEvent* event) { event->ignore(); }

void ChartCanvas::paintEvent(QPaintEvent* event) {
  chart()->layout()->activate();
  QChartView::paintEvent(event);
}

void ChartCanvas::resizeEvent(QResizeEvent* event) {
  QChartView::resizeEvent(event);
  // QChartView takes the chart's least size for its own, which would keep a pane from shrinking.
  setMinimumSize(1, 1);
  if (data_ == nullptr) return;
  relabel();
  if (is_histogram(*data_)) fill_layers();
}

void ChartCanvas::changeEvent(QEvent* event) {
  QChartView::changeEvent(event);
  if (left_.item == nullptr) return;
  if (event->type() != QEvent::PaletteChange && event->type() != QEvent::FontChange) return;
  restyle();
  histogram_captions_.clear();
  if (data_ != nullptr) show_chart(*data_, frame_, false);
}

}  // namespace clscope
