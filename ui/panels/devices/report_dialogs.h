// Asks for the names of device reports. Each gives nothing if the user cancels.
#pragma once

#include <QStringList>

class QWidget;

namespace clscope {

QStringList ask_for_reports(QWidget* parent);
QString ask_where_to_save_report(QWidget* parent);

}  // namespace clscope
