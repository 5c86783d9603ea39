// Line icons from resources/icons, drawn in the palette's text colour at any scale.
#pragma once

#include <QIcon>

namespace clscope {

QIcon line_icon(const QString& name);
QIcon application_icon();

}  // namespace clscope
