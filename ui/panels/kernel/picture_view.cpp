#include "ui/panels/kernel/picture_view.h"

#include <QGraphicsPixmapItem>
#include <QWheelEvent>
#include <algorithm>
#include <cmath>

#include "engine/workbench/files/picture.h"

namespace clscope {
namespace {

constexpr std::size_t kLongestSide = 32767;  // of a pixmap
constexpr QRgb kNotFinite = 0xffff00ff;

// `colour` gives an element's. Nothing where a pixmap cannot be that large.
template <class Colour>
ArrayPicture painted(std::size_t elements, std::size_t width, const QString& note, Colour colour) {
  const std::size_t height = (elements + width - 1) / width;
  QImage image;
  if (width <= kLongestSide && height <= kLongestSide)
    image = QImage(static_cast<int>(width), static_cast<int>(height), QImage::Format_RGB32);
  if (image.isNull()) return {{}, PictureView::tr("A picture has at most 32,767 pixels to a side.")};
  image.fill(Qt::black);
  auto* pixels = reinterpret_cast<QRgb*>(image.bits());
  for (std::size_t element = 0; element < elements; ++element) pixels[element] = colour(element);
  return {image, note};
}

}  // namespace

ArrayPicture colour_picture(const DataArray& data, std::size_t width) {
  double least = 0;
  double most = 1;
  bool all_finite = true;
  for (std::size_t element = 0, elements = data.elements(); element < elements; ++element) {
    const std::array<double, 4> colour = colour_of(data, element);
    for (const double value : {colour[0], colour[1], colour[2]}) {
      all_finite = all_finite && std::isfinite(value);
      if (std::isfinite(value))
        std::tie(least, most) = std::pair(std::min(least, value), std::max(most, value));
    }
  }
  QString note = most - least > 1.01 ? PictureView::tr("Stretched to its range.") : QString();
  if (!all_finite) note += PictureView::tr(" Magenta is NaN or infinite.");
  return painted(data.elements(), width, note.trimmed(), [&](std::size_t element) {
    const std::array<double, 4> colour = colour_of(data, element);
    const auto level = [&](double value) {
      return static_cast<int>(std::lround(255 * (value - least) / (most - least)));
    };
    if (!std::isfinite(colour[0] + colour[1] + colour[2])) return kNotFinite;
    return qRgb(level(colour[0]), level(colour[1]), level(colour[2]));
  });
}

ArrayPicture difference_picture(const DataArray& data, const ArrayComparison& comparison, std::size_t width) {
  if (comparison.expected.numbers() != data.numbers())
    return {{}, PictureView::tr("The two differ in size.")};
  const double largest = comparison.largest ? comparison.largest->size : 0;
  const QString note =
      largest == 0 ? PictureView::tr("No value differs.")
                   : PictureView::tr("Grey differs within the tolerance, orange beyond it, white by %1.")
                         .arg(largest, 0, 'g', 3);
  return painted(data.elements(), width, note, [&](std::size_t element) {
    double beyond = -1;
    bool differs = false;
    for (std::size_t index = element * data.type.lanes; index < (element + 1) * data.type.lanes; ++index) {
      const ClNumber actual = data.number(index);
      const ClNumber expected = comparison.expected.number(index);
      differs = differs || std::fabs(actual - expected) > 0;
      if (comparison.tolerance.allows(index, actual, expected)) continue;
      const auto share = static_cast<double>(std::fabs(actual - expected) / largest);
      beyond = std::max(beyond, std::isfinite(share) ? std::min(share, 1.0) : 1);
    }
    if (beyond < 0) return differs ? qRgb(70, 70, 70) : qRgb(0, 0, 0);
    return qRgb(255, static_cast<int>(110 + 145 * beyond), static_cast<int>(255 * beyond));
  });
}

PictureView::PictureView(QWidget* parent) : QGraphicsView(parent), item_(new QGraphicsPixmapItem) {
  setAccessibleName(tr("Picture of the buffer"));
  setToolTip(tr("The wheel or + and - zoom, a drag moves, and 0 fits it again"));
  setScene(new QGraphicsScene(this));
  scene()->addItem(item_);
  setDragMode(ScrollHandDrag);
  setTransformationAnchor(AnchorUnderMouse);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setMouseTracking(true);
}

void PictureView::set_image(const QImage& image) {
  const bool resized = image.size() != std::exchange(image_, image).size();
  item_->setPixmap(QPixmap::fromImage(image));
  setSceneRect(image.rect());
  if (resized || fitted_) fit();
}

void PictureView::fit() {
  fitted_ = true;
  if (!image_.isNull()) fitInView(sceneRect(), Qt::KeepAspectRatio);
  item_->setTransformationMode(transform().m11() < 1 ? Qt::SmoothTransformation : Qt::FastTransformation);
}

void PictureView::zoom(double factor) {
  const double wanted = std::clamp(transform().m11() * factor, 1.0 / 128, 256.0);
  fitted_ = false;
  scale(wanted / transform().m11(), wanted / transform().m11());
  item_->setTransformationMode(wanted < 1 ? Qt::SmoothTransformation : Qt::FastTransformation);
}

void PictureView::wheelEvent(QWheelEvent* event) { zoom(std::pow(1.25, event->angleDelta().y() / 120.0)); }

void PictureView::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Plus || event->key() == Qt::Key_Equal) return zoom(2);
  if (event->key() == Qt::Key_Minus) return zoom(0.5);
  if (event->key() == Qt::Key_0) return fit();
  QGraphicsView::keyPressEvent(event);
}

void PictureView::mouseMoveEvent(QMouseEvent* event) {
  QGraphicsView::mouseMoveEvent(event);
  const QPointF place = mapToScene(event->pos());
  const QPoint pixel(static_cast<int>(std::floor(place.x())), static_cast<int>(std::floor(place.y())));
  Q_EMIT pointed(image_.rect().contains(pixel) ? pixel : QPoint(-1, -1));
}

void PictureView::mouseDoubleClickEvent(QMouseEvent* /*event*/) { fit(); }

void PictureView::leaveEvent(QEvent* event) {
  QGraphicsView::leaveEvent(event);
  Q_EMIT pointed({-1, -1});
}

void PictureView::resizeEvent(QResizeEvent* event) {
  QGraphicsView::resizeEvent(event);
  if (fitted_) fit();
}

}  // namespace clscope
