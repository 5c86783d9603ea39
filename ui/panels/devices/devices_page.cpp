#include "ui/panels/devices/devices_page.h"

#include <QAction>
#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QComboBox>
#include <QFileInfo>
#include <QLabel>
#include <QPushButton>
#include <QSettings>
#include <QTabWidget>
#include <algorithm>
#include <utility>

#include "engine/devices/device_directory.h"
#include "engine/devices/doctor.h"
#include "ui/device_choice.h"
#include "ui/engine_link.h"
#include "ui/panels/devices/device_table.h"
#include "ui/panels/devices/doctor_panel.h"
#include "ui/panels/devices/fit_panel.h"
#include "ui/panels/devices/imported_devices.h"
#include "ui/panels/devices/measurement_panel.h"
#include "ui/panels/devices/property_panel.h"
#include "ui/panels/devices/report_dialogs.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/message_bar.h"
#include "ui/widgets/units.h"

namespace clscope {

namespace {

QString status_text(const DeviceList& list, const std::vector<ReportedDevice>& selected) {
  QStringList pending;
  for (const std::string& driver : list.pending) pending.append(to_qt(driver));
  if (!pending.isEmpty()) return DevicesPage::tr("Waiting for %1…").arg(pending.join(", "));
  if (selected.empty()) return {};
  if (selected.size() != 1) return DevicesPage::tr("The peak is an estimate: units × lanes × 2 × clock");
  const DeviceInfo& device = selected.front().info;
  return (device.estimated_gflops ? DevicesPage::tr("The peak is an estimate: %1")
                                  : DevicesPage::tr("The peak is unknown: %1"))
      .arg(to_qt(device.estimate_basis));
}

}  // namespace

DevicesPage::DevicesPage(EngineLink& link, QWidget* parent)
    : Page(parent),
      link_(link),
      rank_mode_(new QComboBox),
      status_(theme::caption()),
      driver_bar_(new MessageBar),
      message_bar_(new MessageBar),
      choice_bar_(new MessageBar),
      table_(new DeviceTable(link.devices())),
      empty_(EmptyState::over(table_, {}, {})),
      tabs_(new QTabWidget),
      properties_(new PropertyPanel),
      measurements_(new MeasurementPanel(link)),
      fits_(new FitPanel(link)),
      doctor_(new DoctorPanel),
      imported_(new ImportedDevices(link, this)) {
  create_actions();
  driver_bar_->setObjectName("driver_problems");
  message_bar_->setObjectName("failure");
  choice_bar_->setObjectName("missing_choice");
  table_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Maximum);
  table_->setContextMenuPolicy(Qt::ActionsContextMenu);
  table_->addActions({use_, measure_, remove_});
  tabs_->setDocumentMode(true);
  tabs_->addTab(properties_, tr("Properties"));
  tabs_->addTab(measurements_, tr("Measurements"));
  tabs_->addTab(fits_, tr("Will it run?"));
  tabs_->addTab(doctor_, tr("Doctor"));
  tabs_->setTabToolTip(tabs_->indexOf(doctor_), tr("Why is my GPU missing?"));

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(theme::kMargin, theme::kMargin, theme::kMargin, theme::kMargin);
  layout->setSpacing(theme::kSpacing);
  layout->addLayout(create_controls());
  layout->addWidget(message_bar_);
  layout->addWidget(choice_bar_);
  layout->addWidget(driver_bar_);
  layout->addWidget(table_);
  layout->addWidget(tabs_, 1);
  setFocusProxy(table_);

  connect_parts();
  link_.devices().start();
}

void DevicesPage::create_actions() {
  const auto action = [this](const QString& text, const QKeySequence& keys, const QString& tip,
                             const std::function<void()>& run) {
    QAction* made = make_action(this, text, keys, tip);
    connect(made, &QAction::triggered, this, run);
    return made;
  };
  rescan_ = action(tr("&Rescan"), Qt::Key_F5, tr("Ask every driver again"), [this] {
    rescanning_ = true;
    link_.devices().rescan();
  });
  open_ = action(tr("Open re&port…"), {},
                 tr("Add the devices of a report, clscope's or clinfo's. You can also drop it here."),
                 [this] { open_files(ask_for_reports(this)); });
  save_ = action(tr("&Save report…"), QKeySequence::Save,
                 tr("Save this machine's devices as JSON, or as Markdown for a bug report"), [this] {
                   if (const QString path = ask_where_to_save_report(this); !path.isEmpty())
                     save_report_as(path);
                 });
  copy_ = action(tr("&Copy report"), {},
                 tr("Copy the selected device, or the comparison of several, as Markdown for a ticket"),
                 [this] { copy_report(); });
  keep_identifiers_ = action(tr("Keep &UUIDs in reports"), {}, tr("They single out this machine"), [] {});
  keep_identifiers_->setCheckable(true);
  use_ = action(tr("&Use selected devices"), {}, tr("Run queries and kernels on them"),
                [this] { table_->use_selected(); });
  remove_ =
      action(tr("Remove &imported devices"), QKeySequence::Delete, tr("Take the selected ones off the table"),
             [this] { imported_->remove(table_->selected_devices()); });
  find_ = action(tr("&Find a property"), QKeySequence::Find, {}, [this] {
    tabs_->setCurrentWidget(properties_);
    properties_->focus_search();
  });
  measure_ = action(tr("&Measure"), Qt::CTRL | Qt::Key_M, {}, [this] {
    tabs_->setCurrentWidget(measurements_);
    measurements_->measure();
  });
  fit_ = action(tr("Will my &kernel run there?…"), {}, {}, [this] {
    tabs_->setCurrentWidget(fits_);
    fits_->ask_for_file();
  });
  diagnose_ = action(tr("&Why is my GPU missing?"), {}, {}, [this] {
    tabs_->setCurrentWidget(doctor_);
    doctor_->setFocus();
  });
}

QList<QAction*> DevicesPage::file_actions() const { return {open_, save_, copy_, keep_identifiers_}; }
QList<QAction*> DevicesPage::page_actions() const {
  return {use_, find_, measure_, fit_, remove_, nullptr, rescan_, diagnose_};
}

QBoxLayout* DevicesPage::create_controls() {
  // In the order of RankMode.
  rank_mode_->addItems({tr("Estimated FLOPS"), tr("Memory"), tr("Compute version"), tr("None (as found)")});
  rank_mode_->setPlaceholderText(tr("Sorted column"));
  rank_mode_->setCurrentIndex(0);
  rank_mode_->setAccessibleName(tr("Rank by"));
  rank_mode_->setToolTip(tr("The first key of the order; the other two break ties"));
  QLabel* label = theme::plain_label(tr("Ran&k by"));
  label->setBuddy(rank_mode_);

  auto* controls = new QHBoxLayout;
  controls->addWidget(label);
  controls->addWidget(rank_mode_);
  controls->addWidget(status_, 1);
  for (QAction* action : {rescan_, open_, save_, copy_}) {
    auto* button = new QPushButton(action->text().remove('&'));
    button->setToolTip(action->toolTip());
    connect(button, &QPushButton::clicked, action, &QAction::trigger);
    controls->addWidget(button);
  }
  return controls;
}

void DevicesPage::connect_parts() {
  connect(&link_.devices(), &DeviceChoice::list_changed, this, &DevicesPage::read_list);
  connect(&link_.devices(), &DeviceChoice::list_changed, this, &DevicesPage::check_choice);
  connect(&link_.devices(), &DeviceChoice::active_changed, this, &DevicesPage::check_choice);
  connect(table_, &QTableView::clicked, this, &DevicesPage::check_choice);
  connect(table_, &DeviceTable::selection_changed, this, &DevicesPage::show_selection);
  connect(table_, &DeviceTable::sorted_by_column, this, [this] { rank_mode_->setCurrentIndex(-1); });
  connect(rank_mode_, &QComboBox::currentIndexChanged, this, [this](int index) {
    if (index >= 0) table_->set_rank_mode(static_cast<RankMode>(index));
  });
  connect(imported_, &ImportedDevices::changed, this, &DevicesPage::fill_table);
  connect(imported_, &ImportedDevices::opened, this, &DevicesPage::select_imported);
  connect(imported_, &ImportedDevices::file_opened, this, &Page::file_opened);
  connect(imported_, &ImportedDevices::failed, this, &DevicesPage::show_failure);
  connect(imported_, &ImportedDevices::storing_failed, this, &Page::status_message);
  connect(fits_, &FitPanel::failed, this, &DevicesPage::show_failure);
  connect(fits_, &FitPanel::fits_changed, this, &DevicesPage::fill_table);
  connect(measurements_, &MeasurementPanel::failed, this, &DevicesPage::show_failure);
  connect(measurements_, &MeasurementPanel::measured, this,
          [this](const std::string& id, const Measurements& figures) {
            measured_[id] = figures;
            fill_table();
          });
}

void DevicesPage::read_list() {
  const DeviceList& list = link_.devices().list();
  if (list.pending.empty()) {
    empty_->set_text(tr("No OpenCL device was found"), tr("The Doctor below tells why, and what to do."));
  } else {
    empty_->set_text(tr("Looking for devices…"), {});
  }
  fill_table();

  // Both of these read files.
  link_.run(
      this, {.tag = "diagnose devices", .aside = true},
      [list](Session&, const Progress&) {
        return DeviceReport{report_of(list).devices, diagnose(list)};
      },
      [this](DeviceReport report) {
        for (ReportedDevice& device : report.devices) {
          if (!device.measurements.empty()) measured_[device.info.id] = std::move(device.measurements);
        }
        fill_table();
        show_findings(std::move(report.problems));
      });
}

// After an update of its driver a GPU may be gone, and the work would go to the CPU unnoticed.
void DevicesPage::check_choice() {
  const DeviceChoice& choice = link_.devices();
  QStringList missing;
  for (const QString& text : choice.chosen()) {
    try {
      choose_devices(choice.list(), {text.toStdString()});
    } catch (const Error&) {
      missing.append(text.contains('/') ? text.section('/', 2) : text);  // an id ends in the name
    }
  }
  if (missing.isEmpty() || choice.is_scanning() || choice.list().devices.empty()) return choice_bar_->clear();
  const QString instead = choice.active().empty()
                              ? tr("Click another to use it.")
                              : tr("%1 is used instead.").arg(to_qt(choice.active().front().name));
  choice_bar_->show_message(
      theme::Tone::Warning,
      tr("The chosen device, %1, is not available. %2").arg(missing.join(", "), instead));
  choice_bar_->add_button(tr("Ask the doctor"), [this] { diagnose_->trigger(); });
}

std::vector<ReportedDevice> DevicesPage::own_devices() const {
  const DeviceList& list = link_.devices().list();
  std::vector<ReportedDevice> devices;
  for (const std::size_t index : list.found_order) {
    const DeviceInfo& device = list.devices[index];
    devices.push_back(
        {device, measured_.contains(device.id) ? measured_.at(device.id) : Measurements(), index + 1});
  }
  return devices;
}

void DevicesPage::fill_table() {
  std::vector<ReportedDevice> devices = own_devices();
  devices.insert(devices.end(), imported_->devices().begin(), imported_->devices().end());
  fits_->set_devices(devices);
  for (ReportedDevice& device : devices) device.fit = fits_->fit_of(device.info);
  table_->set_devices(std::move(devices));
}

void DevicesPage::hold_against_devices(const QString& launch_or_capture) {
  tabs_->setCurrentWidget(fits_);
  fits_->hold_file(launch_or_capture);
}

void DevicesPage::hold_against_devices(const Launch& launch) {
  tabs_->setCurrentWidget(fits_);
  fits_->hold_launch(launch);
}

void DevicesPage::show_findings(std::vector<Problem> findings) {
  findings_ = std::move(findings);
  const bool scanning = link_.devices().is_scanning();
  doctor_->show_findings(findings_, scanning);
  const auto problems = std::ranges::count(findings_, false, &Problem::minor);
  tabs_->setTabText(tabs_->indexOf(doctor_), problems == 0 ? tr("Doctor") : tr("Doctor (%1)").arg(problems));
  // A rescan that changes nothing would otherwise seem not to have happened.
  if (!scanning && std::exchange(rescanning_, false)) {
    Q_EMIT status_message(tr("The rescan found %1 and %2")
                              .arg(count_text(link_.devices().list().devices.size(), "device"),
                                   count_text(static_cast<std::uint64_t>(problems), "problem")));
  }

  const bool nothing_found = !scanning && table_->model()->rowCount() == 0;
  if (nothing_found) tabs_->setCurrentWidget(doctor_);
  if (problems == 0 || nothing_found) {
    driver_bar_->clear();
    return;
  }
  QString text = to_qt(findings_.front().driver + ": " + findings_.front().message);
  if (problems > 1)
    text += tr(" And %1.").arg(count_text(static_cast<std::uint64_t>(problems - 1), "more problem"));
  driver_bar_->show_message(theme::Tone::Warning, text);
  driver_bar_->add_button(problems == 1 ? tr("Show the fix") : tr("Show the fixes"),
                          [this] { diagnose_->trigger(); });
}

void DevicesPage::show_selection() {
  std::vector<ReportedDevice> devices = table_->selected_devices();
  const bool any_usable = std::ranges::any_of(devices, &DeviceInfo::usable, &ReportedDevice::info);
  use_->setEnabled(any_usable);
  measure_->setEnabled(any_usable);
  remove_->setEnabled(std::ranges::count(devices, 0U, &ReportedDevice::position) > 0);
  tabs_->setTabText(tabs_->indexOf(properties_), devices.size() > 1 ? tr("Comparison") : tr("Properties"));
  status_->setText(status_text(link_.devices().list(), devices));
  properties_->show_devices(devices);
  measurements_->show_devices(std::move(devices));
}

void DevicesPage::show_failure(const QString& message) {
  message_bar_->show_error(message);
  Q_EMIT failed(message);
}

void DevicesPage::save_state(QSettings& settings) const {
  settings.setValue("rank", std::max(rank_mode_->currentIndex(), 0));
}

void DevicesPage::restore_state(QSettings& settings) {
  rank_mode_->setCurrentIndex(std::clamp(settings.value("rank").toInt(), 0, rank_mode_->count() - 1));
  imported_->restore();
}

bool DevicesPage::claims_file(const QString& path, const QByteArray& head) const {
  const bool is_another_kind =
      QStringList{"cl", "csv", "tsv"}.contains(QFileInfo(path).suffix(), Qt::CaseInsensitive);
  return !is_another_kind && looks_like_report({head.constData(), static_cast<std::size_t>(head.size())});
}

void DevicesPage::open_files(const QStringList& paths) {
  if (paths.isEmpty()) return;
  message_bar_->clear();
  imported_->open(paths);
}

// One device goes whole, in the form that clscope reads back; this machine's has the doctor's findings too.
void DevicesPage::copy_report() {
  DeviceReport report{table_->selected_devices()};
  if (report.devices.empty() || report.devices.front().position != 0) report.problems = findings_;
  const bool is_table = properties_->is_narrowed_or_compares();
  QApplication::clipboard()->setText(is_table ? properties_->markdown(identifiers())
                                              : to_qt(report_markdown(report, identifiers())));
  Q_EMIT status_message(is_table ? tr("Copied the table as Markdown") : tr("Copied the report as Markdown"));
}

// An earlier report of the selected device is opened to see what has changed, so the two are compared.
void DevicesPage::select_imported(const QStringList& ids) {
  tabs_->setCurrentWidget(properties_);
  const std::vector<ReportedDevice>& imported = imported_->devices();
  for (const ReportedDevice& own : table_->selected_devices()) {
    const auto namesake = std::ranges::find_if(imported, [&](const ReportedDevice& device) {
      return ids.contains(to_qt(device.info.id)) && device.info.name == own.info.name;
    });
    if (own.position != 0 && namesake != imported.end())
      return table_->select_devices({to_qt(own.info.id), to_qt(namesake->info.id)});
  }
  table_->select_devices(ids);
}

DeviceReport DevicesPage::current_report() const {
  DeviceReport report{own_devices(), findings_};
  std::ranges::sort(report.devices, {}, &ReportedDevice::position);
  return report;
}

Identifiers DevicesPage::identifiers() const {
  return keep_identifiers_->isChecked() ? Identifiers::Keep : Identifiers::Omit;
}

void DevicesPage::save_report_as(const QString& path) {
  message_bar_->clear();
  link_.run(
      this, {.aside = true},
      [file = path.toStdString(), report = current_report(), kept = identifiers()](
          Session&, const Progress&) { save_report(file, report, kept); },
      [this, path] { Q_EMIT status_message(tr("Saved %1").arg(QFileInfo(path).fileName())); },
      [this](const Failure& failure) { show_failure(failure.message); });
}

}  // namespace clscope
