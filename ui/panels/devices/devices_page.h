// The Devices page: the ranked table over the selected devices' properties, measurements and the doctor.
#pragma once

#include <map>
#include <vector>

#include "engine/devices/report/report.h"
#include "ui/panels/page.h"

class QBoxLayout;
class QComboBox;
class QLabel;
class QTabWidget;

namespace clscope {

class DeviceTable;
class DoctorPanel;
class EmptyState;
class EngineLink;
class FitPanel;
class ImportedDevices;
class MeasurementPanel;
class MessageBar;
class PropertyPanel;
struct Launch;

class DevicesPage : public Page {
  Q_OBJECT

 public:
  explicit DevicesPage(EngineLink& link, QWidget* parent = nullptr);

  bool claims_file(const QString& path, const QByteArray& head) const override;
  void open_files(const QStringList& paths) override;
  void save_state(QSettings& settings) const override;
  void restore_state(QSettings& settings) override;
  QList<QAction*> file_actions() const override;
  QList<QAction*> page_actions() const override;

  // Of this machine's devices. Markdown where the name ends in .md.
  void save_report_as(const QString& path);

  // Each device then says whether it will run that.
  void hold_against_devices(const QString& launch_or_capture);
  void hold_against_devices(const Launch& launch);

 private:
  void create_actions();
  QBoxLayout* create_controls();
  void connect_parts();

  void read_list();
  void check_choice();
  void fill_table();
  void show_findings(std::vector<Problem> findings);
  void show_selection();
  void copy_report();
  void select_imported(const QStringList& ids);
  DeviceReport current_report() const;
  std::vector<ReportedDevice> own_devices() const;
  Identifiers identifiers() const;
  void show_failure(const QString& message);

  EngineLink& link_;
  QComboBox* rank_mode_;
  QLabel* status_;
  MessageBar* driver_bar_;
  MessageBar* message_bar_;
  MessageBar* choice_bar_;
  DeviceTable* table_;
  EmptyState* empty_;
  QTabWidget* tabs_;
  PropertyPanel* properties_;
  MeasurementPanel* measurements_;
  FitPanel* fits_;
  DoctorPanel* doctor_;
  ImportedDevices* imported_;

  QAction* rescan_ = nullptr;
  QAction* open_ = nullptr;
  QAction* save_ = nullptr;
  QAction* copy_ = nullptr;
  QAction* keep_identifiers_ = nullptr;
  QAction* use_ = nullptr;
  QAction* remove_ = nullptr;
  QAction* find_ = nullptr;
  QAction* measure_ = nullptr;
  QAction* fit_ = nullptr;
  QAction* diagnose_ = nullptr;

  std::map<std::string, Measurements> measured_;  // by device id
  std::vector<Problem> findings_;
  bool rescanning_ = false;
};

}  // namespace clscope
