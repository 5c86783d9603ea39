#include "ui/widgets/chart_export.h"

#include <QBuffer>
#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QSvgGenerator>

#include "engine/system/files/file_replacement.h"
#include "ui/widgets/chart_canvas.h"

namespace clscope {
namespace {

constexpr int kFootnoteMargin = 10;
constexpr int kLongestFootnote = 2000;  // characters
constexpr int kFootnoteFlags = Qt::TextWordWrap | Qt::AlignLeft;

QString cut_footnote(const QString& footnote) {
  return footnote.size() > kLongestFootnote ? footnote.left(kLongestFootnote) + QChar(0x2026) : footnote;
}

QRect footnote_box(const ChartCanvas& canvas, const QString& footnote) {
  const QRect room(kFootnoteMargin, canvas.height(), canvas.width() - 2 * kFootnoteMargin, 0);
  const int height = canvas.fontMetrics().boundingRect(room, kFootnoteFlags, cut_footnote(footnote)).height();
  return room.adjusted(0, 0, 0, footnote.isEmpty() ? 0 : height + kFootnoteMargin);
}

QSize picture_size(const ChartCanvas& canvas, const QString& footnote) {
  return canvas.size() + QSize(0, footnote_box(canvas, footnote).height());
}

void draw_footnote(QPainter& painter, const ChartCanvas& canvas, const QString& footnote) {
  const QRect box = footnote_box(canvas, footnote);
  painter.fillRect(box.adjusted(-kFootnoteMargin, 0, kFootnoteMargin, 0),
                   canvas.palette().color(QPalette::Base));
  painter.setFont(canvas.font());
  painter.setPen(canvas.palette().color(QPalette::Text));
  painter.drawText(box, kFootnoteFlags, cut_footnote(footnote));
}

QImage picture_of(ChartCanvas& canvas, const QString& footnote) {
  constexpr int kScale = 2;
  QImage picture(picture_size(canvas, footnote) * kScale, QImage::Format_RGB32);
  picture.setDevicePixelRatio(kScale);
  canvas.QWidget::render(&picture);
  QPainter painter(&picture);
  draw_footnote(painter, canvas, footnote);
  painter.end();
  return picture;
}

void write_svg(ChartCanvas& canvas, const QString& footnote, QIODevice& file) {
  QSvgGenerator generator;
  generator.setOutputDevice(&file);
  generator.setSize(picture_size(canvas, footnote));
  generator.setViewBox(QRect({}, generator.size()));
  generator.setResolution(canvas.logicalDpiX());
  QPainter painter(&generator);
  painter.setRenderHint(QPainter::Antialiasing);
  canvas.render(&painter, canvas.rect(), canvas.rect());
  draw_footnote(painter, canvas, footnote);
}

}  // namespace

void copy_picture(ChartCanvas& canvas, const QString& footnote) {
  QGuiApplication::clipboard()->setImage(picture_of(canvas, footnote));
}

void save_picture(ChartCanvas& canvas, const QString& footnote, const QString& path) {
  QBuffer picture;
  picture.open(QIODevice::WriteOnly);
  if (path.endsWith(".svg", Qt::CaseInsensitive)) {
    write_svg(canvas, footnote, picture);
  } else if (!picture_of(canvas, footnote).save(&picture, "PNG")) {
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
