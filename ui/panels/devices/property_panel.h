// The searchable tree of properties; with several devices, their comparison.
#pragma once

#include <QWidget>
#include <vector>

#include "engine/devices/report/report.h"

class QCheckBox;
class QLabel;
class QLineEdit;
class QTreeView;

namespace clscope {

class EmptyState;
class PropertyTreeModel;

class PropertyPanel : public QWidget {
  Q_OBJECT

 public:
  PropertyPanel();

  void show_devices(const std::vector<ReportedDevice>& devices);
  void focus_search();

  // Whether the tree shows anything but all the properties of one device.
  bool is_narrowed_or_compares() const;
  // The table as it is shown.
  QString markdown(Identifiers identifiers) const;

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void add_copy_actions();
  void arrange_rows();
  void arrange_columns();

  PropertyTreeModel* model_;
  QLineEdit* search_;
  QCheckBox* differences_only_;
  QLabel* hint_;
  QTreeView* tree_;
  EmptyState* empty_ = nullptr;
  std::vector<ReportedDevice> shown_;
};

}  // namespace clscope
