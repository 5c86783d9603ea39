// The About box: what the program is, and the versions that a bug report needs.
#pragma once

class QWidget;

namespace clscope {

struct DeviceList;

void show_about_dialog(QWidget* parent, const DeviceList& devices);

}  // namespace clscope
