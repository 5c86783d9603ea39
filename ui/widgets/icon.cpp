#include "ui/widgets/icon.h"

#include <QApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QSvgRenderer>

namespace clscope {
namespace {

// Qt's own SVG icons need a plug-in, and cannot follow the palette.
class SvgIcon : public QIconEngine {
 public:
  SvgIcon(QString path, bool tinted) : path_(std::move(path)), tinted_(tinted) {}

  QIconEngine* clone() const override { return new SvgIcon(path_, tinted_); }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State /*state*/) override {
    QPixmap picture(size);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    QSvgRenderer(path_).render(&painter);
    if (tinted_) {
      const auto group = mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active;
      painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
      painter.fillRect(picture.rect(), QApplication::palette().color(group, QPalette::ButtonText));
    }
    return picture;
  }

  void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
    painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatioF(), mode, state));
  }

 private:
  QString path_;
  bool tinted_;
};

}  // namespace

QIcon line_icon(const QString& name) { return QIcon(new SvgIcon(":/icons/" + name + ".svg", true)); }
QIcon application_icon() { return QIcon(new SvgIcon(":/icons/clscope.svg", false)); }

}  // namespace clscope
