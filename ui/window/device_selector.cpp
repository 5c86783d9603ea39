#include "ui/window/device_selector.h"

#include <QAbstractItemView>

#include "ui/device_choice.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

QString label_of(const DeviceInfo& device) {
  const bool initials = device.type == DeviceType::Gpu || device.type == DeviceType::Cpu;
  const QString type = to_qt(type_name(device.type));
  return (initials ? type.toUpper() : type) + " · " + to_qt(device.name);
}

}  // namespace

DeviceSelector::DeviceSelector(DeviceChoice& choice) : choice_(choice) {
  setObjectName("active_device");
  setAccessibleName(tr("Active device"));
  setSizeAdjustPolicy(AdjustToContents);
  setMinimumContentsLength(24);
  setMaximumWidth(fontMetrics().averageCharWidth() * 72);
  setFocusPolicy(Qt::StrongFocus);
  connect(&choice, &DeviceChoice::list_changed, this, &DeviceSelector::refill);
  connect(&choice, &DeviceChoice::active_changed, this, &DeviceSelector::refill);
  connect(this, &QComboBox::activated, this,
          [this](int row) { choice_.choose(itemData(row).toStringList()); });
  refill();
}

void DeviceSelector::refill() {
  clear();
  const std::vector<DeviceInfo>& active = choice_.active();
  QStringList active_ids;
  QStringList active_labels;
  for (const DeviceInfo& device : active) {
    active_ids << to_qt(device.id);
    active_labels << label_of(device) + " (" + to_qt(device.platform) + ")";
  }
  if (active.size() > 1) {
    addItem(tr("%1 and %2 more").arg(label_of(active.front())).arg(active.size() - 1), active_ids);
  }
  for (const DeviceInfo& device : choice_.list().devices) {
    if (!device.usable()) continue;
    addItem(label_of(device), QStringList{to_qt(device.id)});
    setItemData(count() - 1, theme::plain_tooltip(to_qt(device.platform)), Qt::ToolTipRole);
  }
  setPlaceholderText(choice_.is_scanning() ? tr("Looking for devices…")
                     : count() == 0        ? tr("No OpenCL device")
                                           : tr("Choose a device"));
  setCurrentIndex(findData(active_ids));
  setEnabled(count() > 0);
  setToolTip(theme::plain_tooltip(active.empty() ? choice_.problem()
                                                 : tr("Queries and kernels run on (Ctrl+D):\n") +
                                                       active_labels.join('\n')));
}

}  // namespace clscope
