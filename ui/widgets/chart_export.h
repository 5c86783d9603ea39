// A drawn chart as a picture, for the clipboard or a file.
#pragma once

#include <QString>

class QWidget;

namespace clscope {

class ChartCanvas;

void copy_picture(ChartCanvas& canvas, const QString& footnote);

// PNG, or SVG for a name that ends in .svg. Replaces the file only once it is complete. Throws Error.
void save_picture(ChartCanvas& canvas, const QString& footnote, const QString& path);

// Empty if the user cancels.
QString ask_where_to_save_picture(QWidget* parent);

}  // namespace clscope
