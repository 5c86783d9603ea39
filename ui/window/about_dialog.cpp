#include "ui/window/about_dialog.h"

#include <QApplication>
#include <QClipboard>
#include <QDialog>
#include <QDialogButtonBox>
#include <QGridLayout>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>

#include "engine/devices/device_info.h"
#include "ui/widgets/icon.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

QString versions(const DeviceList& devices) {
  QStringList lines{
      "clscope " CLSCOPE_VERSION ", compiler " __VERSION__,
      QString("Qt %1 on %2").arg(qVersion(), QApplication::platformName()),
      QString("%1, %2 %3, %4")
          .arg(QSysInfo::prettyProductName(), QSysInfo::kernelType(), QSysInfo::kernelVersion(),
               QSysInfo::currentCpuArchitecture()),
  };
  for (const DeviceInfo& device : devices.devices) {
    lines << "" << to_qt(device.name) << "  " + to_qt(device.text("CL_PLATFORM_VERSION"))
          << "  driver " + to_qt(device.text("CL_DRIVER_VERSION"));
  }
  return lines.join('\n');
}

}  // namespace

void show_about_dialog(QWidget* parent, const DeviceList& devices) {
  auto* dialog = new QDialog(parent);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(QDialog::tr("About clscope"));

  auto* icon = new QLabel;
  icon->setPixmap(application_icon().pixmap(QSize(64, 64), parent->devicePixelRatio()));
  auto* text = new QPlainTextEdit(versions(devices));
  text->setReadOnly(true);
  text->setTabChangesFocus(true);
  text->setFont(theme::fixed_font());
  text->setAccessibleName(QDialog::tr("Versions"));

  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  QPushButton* copy = buttons->addButton(QDialog::tr("Copy &versions"), QDialogButtonBox::ActionRole);
  QObject::connect(copy, &QPushButton::clicked, dialog, [text, copy] {
    QApplication::clipboard()->setText(text->toPlainText());
    copy->setMinimumWidth(copy->width());
    copy->setText(QDialog::tr("Copied"));
  });

  auto* layout = new QGridLayout(dialog);
  layout->addWidget(icon, 0, 0, 2, 1);
  layout->addWidget(theme::heading("clscope " CLSCOPE_VERSION, 1.5), 0, 1);
  layout->addWidget(
      theme::caption(QDialog::tr("An inspector for OpenCL devices, programs, kernels and data.\n"
                                 "Free software under the GNU GPL, version 3 or later, with no warranty.")),
      1, 1);
  layout->addWidget(text, 2, 0, 1, 2);
  layout->addWidget(buttons, 3, 0, 1, 2);
  layout->setColumnStretch(1, 1);
  layout->setRowStretch(2, 1);
  layout->setSpacing(theme::kMargin);
  dialog->resize(640, 420);
  dialog->open();
}

}  // namespace clscope
