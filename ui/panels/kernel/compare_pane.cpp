#include "ui/panels/kernel/compare_pane.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>

#include "engine/import/import.h"
#include "engine/workbench/simulator.h"
#include "ui/device_choice.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/icon.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr int kArrayRole = Qt::UserRole;
constexpr int kIndexRole = Qt::UserRole + 1;

}  // namespace

ComparePane::ComparePane(DeviceChoice& devices, QWidget* parent)
    : QWidget(parent),
      devices_(devices),
      form_(new QFormLayout),
      reference_(new QComboBox),
      output_(new QComboBox),
      expected_(new QLineEdit),
      tolerance_(new QLineEdit),
      differences_(new QListWidget) {
  reference_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  reference_->setAccessibleName(tr("Compare with"));
  output_->setAccessibleName(tr("Compared buffer"));
  expected_->setAccessibleName(tr("Expected values"));
  expected_->setPlaceholderText(tr("@FILE[:COLUMN], or a list"));
  QAction* browse = expected_->addAction(line_icon("open"), QLineEdit::TrailingPosition);
  browse->setToolTip(tr("Choose a file"));
  connect(browse, &QAction::triggered, this, [this] {
    const QString path = QFileDialog::getOpenFileName(
        this, tr("Expected values"), {},
        tr("Data (%1 *.bin *.png);;All files (*)").arg(to_qt(data_file_patterns())));
    if (!path.isEmpty()) expected_->setText("@" + path);
  });
  tolerance_->setAccessibleName(tr("Tolerance"));
  tolerance_->setToolTip(
      tr("Floats may differ by this share of the expected value, or by this much below 1.\nIntegers may "
         "differ by this much.\nLeft empty, it follows each buffer's type and magnitude."));
  tolerance_->setPlaceholderText(tr("automatic"));
  expected_->setMaxLength(1 << 24);
  connect(tolerance_, &QLineEdit::textEdited, this, [this] { Q_EMIT tolerance_changed(tolerance()); });
  connect(output_, &QComboBox::activated, this, &ComparePane::show_expected);
  connect(expected_, &QLineEdit::textChanged, this, [this](const QString& text) {
    expected_texts_[output_->currentText().toStdString()] = text.toStdString();
    if (output_->count() > 0) Q_EMIT expected_changed(output_->currentText(), text);
  });
  auto* button = new QPushButton(tr("Compare"));
  button->setToolTip(tr("Run the kernel and compare its outputs"));
  connect(button, &QPushButton::clicked, this, &ComparePane::compare_requested);
  for (QLineEdit* field : {expected_, tolerance_})
    connect(field, &QLineEdit::returnPressed, this, &ComparePane::compare_requested);
  auto* last_row = new QHBoxLayout;
  last_row->addWidget(tolerance_);
  last_row->addWidget(button);
  form_->addRow(tr("With"), reference_);
  form_->addRow(tr("Buffer"), output_);
  form_->addRow(tr("Values"), expected_);
  form_->addRow(tr("Tolerance"), last_row);

  differences_->setAccessibleName(tr("Differences"));
  differences_->setWordWrap(true);
  EmptyState::over(differences_, tr("Nothing compared yet"),
                   tr("Choose another device or the values that you expect, then press Compare."));
  const auto activate = [this](const QListWidgetItem* item) {
    if (item->data(kIndexRole).isValid())
      Q_EMIT number_activated(item->data(kArrayRole).toString(), item->data(kIndexRole).toULongLong());
  };
  connect(differences_, &QListWidget::itemClicked, this, activate);
  connect(differences_, &QListWidget::itemActivated, this, activate);
  auto* layout = new QVBoxLayout(this);
  layout->addLayout(form_);
  layout->addWidget(differences_, 1);

  connect(reference_, &QComboBox::currentIndexChanged, this, &ComparePane::show_fields);
  connect(&devices_, &DeviceChoice::list_changed, this, &ComparePane::list_references);
  connect(&devices_, &DeviceChoice::active_changed, this, &ComparePane::list_references);
  list_references();
}

void ComparePane::list_references() {
  references_ = devices_.list().devices;
  const auto simulator = find_oclgrind();
  if (simulator && std::ranges::count(references_, DeviceType::Simulator, &DeviceInfo::type) == 0)
    references_.push_back(*simulator);
  const std::string active = devices_.active().empty() ? "" : devices_.active().front().id;
  std::erase_if(references_,
                [&](const DeviceInfo& device) { return !device.usable() || device.id == active; });
  const QVariant chosen = reference_->currentData();
  reference_->clear();
  reference_->addItem(tr("Expected values"));
  for (const DeviceInfo& device : references_) reference_->addItem(to_qt(device.name), to_qt(device.id));
  reference_->setCurrentIndex(std::max(reference_->findData(chosen), 0));
}

void ComparePane::show_fields() {
  form_->setRowVisible(output_, reference_->currentIndex() == 0);
  form_->setRowVisible(expected_, reference_->currentIndex() == 0);
}

void ComparePane::set_outputs(const QStringList& names, const Texts& expected) {
  const QString chosen = names.contains(output_->currentText()) || expected.empty()
                             ? output_->currentText()
                             : to_qt(expected.begin()->first);
  expected_texts_ = expected;
  output_->clear();
  output_->addItems(names);
  output_->setCurrentText(chosen);
  show_expected();
}

void ComparePane::show_expected() {
  const QSignalBlocker quiet(expected_);
  const QString text = to_qt(expected_texts_[output_->currentText().toStdString()]);
  if (text != expected_->text().trimmed()) expected_->setText(text);
}

void ComparePane::set_tolerance(std::optional<double> tolerance) {
  tolerance_->setText(tolerance ? QString::number(*tolerance) : QString());
}

std::optional<double> ComparePane::tolerance() const {
  bool valid = false;
  const double number = tolerance_->text().toDouble(&valid);
  return valid && number >= 0 ? std::optional(number) : std::nullopt;
}

void ComparePane::require_tolerance() const {
  if (!tolerance() && !tolerance_->text().trimmed().isEmpty())
    throw Error("The tolerance on the Compare tab must be empty or a number from 0 up, such as 1e-5.");
}

std::optional<DeviceInfo> ComparePane::reference(const Launch& launch) const {
  if (reference_->currentIndex() > 0) return references_.at(reference_->currentIndex() - 1);
  if (output_->count() == 0) throw Error("The kernel has no output to compare.");
  if (!launch.expected.empty() || !launch.captured.empty()) return std::nullopt;
  expected_->setFocus();
  throw Error("To compare, give the expected values or choose another device.");
}

void ComparePane::show_comparisons(const RunResult* result) {
  differences_->clear();
  if (result == nullptr) return;
  const std::array all{&result->compared, &result->expected, &result->captured};
  const bool several = std::ranges::count_if(all, [](const auto* each) { return each->has_value(); }) > 1;
  for (const auto* comparison : all) {
    if (!*comparison) continue;
    if (several || comparison == &result->captured)
      differences_->addItem(tr("Compared with %1").arg(to_qt((*comparison)->reference)));
    add_comparison(**comparison);
  }
}

void ComparePane::add_comparison(const Comparison& comparison) {
  for (const std::string& caveat : comparison.caveats)
    (new QListWidgetItem(to_qt(caveat), differences_))->setForeground(theme::text(theme::Tone::Warning));
  for (const ArrayComparison& array : comparison.arrays) {
    const QStringList lines = to_qt(array.summary()).split('\n');
    auto* verdict = new QListWidgetItem(lines.front(), differences_);
    verdict->setFont(theme::heading_font());
    for (qsizetype line = 1; line < lines.size(); ++line) {
      auto* item = new QListWidgetItem(lines[line], differences_);
      item->setData(kArrayRole, to_qt(array.name));
      item->setData(kIndexRole,
                    static_cast<qulonglong>((line + 1 < lines.size() ? array.first : array.largest)->index));
      item->setToolTip(tr("Show it in the table"));
    }
  }
}

}  // namespace clscope
