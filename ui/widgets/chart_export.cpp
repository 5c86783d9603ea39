#include "ui/widgets/chart_export.h"

#include <QBuffer>
#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QSvgGenerator>

#include "engine/system/file_replacement.h"
#include "ui/widgets/chart_canvas.h"

namespace clscope {
namespace {

QImage picture_of(ChartCanvas& canvas) {
  constexpr int kScale = 2;
  QImage picture(canvas.size() * kScale, QImage::Format_RGB32);
  picture.setDevicePixelRatio(kScale);
  canvas.QWidget::render(&picture);
  return picture;
}

void write_svg(ChartCanvas& canvas, QIODevice& file) {
  QSvgGenerator generator;
  generator.setOutputDevice(&file);
  generator.setSize(canvas.size());
  generator.setViewBox(canvas.rect());
  generator.setResolution(canvas.logicalDpiX());
  QPainter painter(&generator);
  painter.setRenderHint(QPainter::Antialiasing);
  canvas.render(&painter, canvas.rect(), canvas.rect());
}

}  // namespace

void copy_picture(ChartCanvas& canvas) { QGuiApplication::clipboard()->setImage(picture_of(canvas)); }

void save_picture(ChartCanvas& canvas, const QString& path) {
  QBuffer picture;
  picture.open(QIODevice::WriteOnly);
  if (path.endsWith(".svg", Qt::CaseInsensitive)) {
    write_svg(canvas, picture);
  } else if (!picture_of(canvas).save(&picture, "PNG")) {
    throw Error("cannot make a PNG image of the chart");
  }
  replace_file(QFile::encodeName(path).toStdString(), picture.data().toStdString());
}

QString ask_where_to_save_picture(QWidget* parent) {
  QFileDialog dialog(parent, QObject::tr("Export chart"), "chart.png",
                     QObject::tr("PNG image (*.png);;SVG image (*.svg)"));
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix("png");
  QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, [&](const QString& filter) {
    dialog.setDefaultSuffix(filter.contains("svg") ? "svg" : "png");
  });
  return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

}  // namespace clscope
