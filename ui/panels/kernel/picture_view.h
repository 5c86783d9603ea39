// An array in colour, with zoom and the value of the pixel under the pointer.
#pragma once

#include <QGraphicsView>
#include <QImage>

#include "engine/workbench/results/comparison.h"

class QGraphicsPixmapItem;

namespace clscope {

struct ArrayPicture {
  QImage image;
  QString note;  // how values became colours, where that is not plain
};

// Alpha is left out. Values beyond 0 to full are stretched to the array's own range.
ArrayPicture colour_picture(const DataArray& data, std::size_t width);
// Black where the arrays agree, grey within the tolerance, and from orange to white beyond it.
ArrayPicture difference_picture(const DataArray& data, const ArrayComparison& comparison, std::size_t width);

// The wheel, + and - zoom, a drag moves, and 0 or a double click fits the picture again.
class PictureView : public QGraphicsView {
  Q_OBJECT

 public:
  explicit PictureView(QWidget* parent = nullptr);

  // The zoom stays while the size does.
  void set_image(const QImage& image);
  const QImage& image() const { return image_; }

 Q_SIGNALS:
  void pointed(QPoint pixel);  // outside the picture, (-1, -1)

 protected:
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  void zoom(double factor);
  void fit();

  QGraphicsPixmapItem* item_;
  QImage image_;
  bool fitted_ = true;
};

}  // namespace clscope
