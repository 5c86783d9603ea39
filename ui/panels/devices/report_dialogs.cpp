#include "ui/panels/devices/report_dialogs.h"

#include <QFileDialog>

namespace clscope {

QStringList ask_for_reports(QWidget* parent) {
  return QFileDialog::getOpenFileNames(parent, QObject::tr("Open report"), {},
                                       QObject::tr("Reports (*.json *.md *.txt *.log);;All files (*)"));
}

QString ask_where_to_save_report(QWidget* parent) {
  QFileDialog dialog(parent, QObject::tr("Save report"));
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setNameFilters({QObject::tr("JSON (*.json)"), QObject::tr("Markdown for a bug report (*.md)")});
  dialog.setDefaultSuffix("json");
  dialog.selectFile("devices");
  QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, [&dialog](const QString& filter) {
    dialog.setDefaultSuffix(filter.contains("*.md") ? "md" : "json");
  });
  return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().constFirst() : QString();
}

}  // namespace clscope
