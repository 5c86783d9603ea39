#include "ui/panels/devices/fit_panel.h"

#include <QBoxLayout>
#include <QEvent>
#include <QFileDialog>
#include <QLabel>
#include <QPushButton>
#include <QTextEdit>

#include "engine/devices/report/property_sheet.h"
#include "engine/fit/fits.h"
#include "engine/launch/launch.h"
#include "ui/engine_link.h"
#include "ui/models/device_table_model.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr auto kTag = "devices.fit";

}  // namespace

FitPanel::FitPanel(EngineLink& link)
    : link_(link),
      subject_(theme::plain_label()),
      clear_(new QPushButton(tr("Clear"))),
      answers_(new QTextEdit) {
  auto* choose = new QPushButton(tr("Choose a launch or capture…"));
  connect(choose, &QPushButton::clicked, this, &FitPanel::ask_for_file);
  connect(clear_, &QPushButton::clicked, this, [this] { hold({}, {}); });
  subject_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  answers_->setObjectName("fits");
  answers_->setAccessibleName(tr("Where it will run"));
  answers_->setReadOnly(true);
  answers_->setTabChangesFocus(true);
  answers_->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
  answers_->document()->setDocumentMargin(theme::kMargin);

  auto* controls = new QHBoxLayout;
  controls->addWidget(choose);
  controls->addWidget(subject_, 1);
  controls->addWidget(clear_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, theme::kSpacing, 0, 0);
  layout->setSpacing(theme::kSpacing);
  layout->addLayout(controls);
  layout->addWidget(answers_);
  hold({}, {});
}

void FitPanel::ask_for_file() {
  const QString path = QFileDialog::getOpenFileName(
      this, tr("Hold against the devices"), {},
      tr("Launches, captures and sources (*.cllaunch *.clcapture *.cl *.spv);;All files (*)"));
  if (!path.isEmpty()) hold_file(path);
}

void FitPanel::hold_file(const QString& path) {
  hold(QFileInfo(path).fileName(),
       [file = std::filesystem::path(path.toStdString())](const auto& devices, const Progress& progress) {
         return fits_of(file, devices, progress);
       });
}

void FitPanel::hold_launch(const Launch& launch) {
  hold(
      tr("%1, as it was on the Kernel page").arg(to_qt(launch.programs.front().main.routine)),
      [launch](const auto& devices, const Progress& progress) { return fits_of(launch, devices, progress); });
}

void FitPanel::hold(const QString& name, Check check) {
  link_.discard(kTag);
  check_ = std::move(check);
  subject_->setText(name);
  clear_->setVisible(check_ != nullptr);
  fits_.clear();
  write_answers();
  Q_EMIT fits_changed();
  this->check();
}

void FitPanel::set_devices(std::vector<ReportedDevice> devices) {
  const auto same = [](const ReportedDevice& first, const ReportedDevice& second) {
    return first.info.id == second.info.id && first.info.properties == second.info.properties;
  };
  if (std::ranges::equal(devices, devices_, same)) return;
  devices_ = std::move(devices);
  check();
}

void FitPanel::check() {
  if (!check_) return;
  std::vector<DeviceInfo> devices;
  std::ranges::transform(devices_, std::back_inserter(devices), &ReportedDevice::info);
  link_.run(
      this, {kTag, tr("Holding it against the devices"), true},
      [check = check_, devices](Session&, const Progress& progress) { return check(devices, progress); },
      [this](std::vector<Fit> fits) {
        fits_.clear();
        for (std::size_t i = 0; i < fits.size(); ++i) fits_[devices_[i].info.id] = std::move(fits[i]);
        write_answers();
        Q_EMIT fits_changed();
      },
      [this](const Failure& failure) {
        hold({}, {});
        if (!failure.cancelled) Q_EMIT failed(failure.message);
      });
}

std::optional<Fit> FitPanel::fit_of(const DeviceInfo& device) const {
  const auto found = fits_.find(device.id);
  return found == fits_.end() ? std::nullopt : std::optional(found->second);
}

void FitPanel::changeEvent(QEvent* event) {
  QWidget::changeEvent(event);
  if (event->type() == QEvent::PaletteChange) write_answers();
}

void FitPanel::write_answers() {
  const auto coloured = [](const QColor& colour, const QString& text) {
    return QStringLiteral("<span style='color:%1'>%2</span>").arg(colour.name(), text.toHtmlEscaped());
  };
  QString html = "<table cellpadding='3'>";
  const std::vector<std::string> titles = device_titles(devices_);
  for (std::size_t i = 0; i < devices_.size(); ++i) {
    const std::optional<Fit> fit = fit_of(devices_[i].info);
    if (!fit) continue;
    html += QStringLiteral("<tr><td><b>%1</b>&emsp;</td><td><b>%2</b>")
                .arg(coloured(colour_of(*fit), to_qt(fit->word())), to_qt(titles[i]).toHtmlEscaped());
    for (const std::string& reason : fit->reasons()) html += "<br>" + to_qt(reason).toHtmlEscaped();
    html += "</td></tr>";
  }
  const QString note =
      check_
          ? tr("Nothing was built or run: this compares the program's needs with each device's properties. A "
               "compiler may still allow a kernel a smaller work-group than its device does.")
          : tr("Choose a launch, a capture or a source, and each device above gets a yes, a no with its "
               "reason, or "
               "an unknown. Open a report to add devices that you do not have.");
  answers_->setHtml((fits_.empty() ? "" : html + "</table>") + "<p>" + coloured(theme::muted_text(), note) +
                    "</p>");
}

}  // namespace clscope
