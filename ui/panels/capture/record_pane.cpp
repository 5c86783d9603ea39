#include "ui/panels/capture/record_pane.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QProcess>
#include <QPushButton>
#include <QRegularExpression>

#include "ui/widgets/icon.h"
#include "ui/widgets/theme.h"

namespace clscope {
namespace {

constexpr int kWidth = 660;

// As QProcess::splitCommand reads it back.
QString joined(QStringList words) {
  static const QRegularExpression blank("\\s");
  for (QString& word : words) {
    word.replace('"', R"(""")");
    if (word.contains(blank)) word = '"' + word + '"';
  }
  return words.join(' ');
}

}  // namespace

RecordPane::RecordPane()
    : program_(new QLineEdit),
      arguments_(new QLineEdit),
      folder_(new QLineEdit),
      output_(new QLineEdit),
      replacement_(new QLineEdit),
      snapshots_(new QComboBox),
      device_times_(new QCheckBox(tr("Time every launch and transfer on the device"))),
      cache_(new QCheckBox(tr("Serve its builds from clscope's cache"))),
      record_(new QPushButton(line_icon("capture"), tr("Record"))),
      back_(new QPushButton(tr("Back to the capture"))) {
  auto* column = new QWidget;
  column->setFixedWidth(kWidth);
  auto* layout = new QVBoxLayout(column);
  layout->setSpacing(theme::kMargin);
  for (QLabel* label :
       {theme::heading(tr("See inside any OpenCL program"), 1.6),
        theme::caption(tr(
            "It runs as it is, with no rebuild. You get every call, build and launch on a timeline, and what "
            "to do about the slow ones. Or drop a capture here."))}) {
    label->setAlignment(Qt::AlignCenter);
    layout->addWidget(label);
  }
  layout->addSpacing(theme::kMargin);
  layout->addLayout(make_form());
  layout->addSpacing(theme::kMargin);
  layout->addLayout(make_buttons());

  auto* outer = new QVBoxLayout(this);
  outer->addStretch(2);
  outer->addWidget(column, 0, Qt::AlignHCenter);
  outer->addStretch(3);
  setFocusProxy(program_);
  set_request({});
}

QFormLayout* RecordPane::make_form() {
  auto* form = new QFormLayout;
  const auto add = [&](const QString& name, QLineEdit* field, const QString& placeholder,
                       const std::function<QString()>& browse) {
    field->setAccessibleName(name);
    field->setPlaceholderText(placeholder);
    connect(field, &QLineEdit::returnPressed, record_, &QPushButton::click);
    auto* row = new QHBoxLayout;
    row->addWidget(field, 1);
    form->addRow(name, row);
    if (!browse) return;
    auto* button = new QPushButton(tr("Choose…"));
    button->setAccessibleName(tr("Choose: %1").arg(name));
    row->addWidget(button);
    connect(button, &QPushButton::clicked, field, [field, browse] {
      if (const QString chosen = browse(); !chosen.isEmpty()) field->setText(chosen);
    });
  };
  add(tr("Program"), program_, tr("A file, or a name on PATH, such as python3"),
      [this] { return QFileDialog::getOpenFileName(this, tr("Choose a program")); });
  add(tr("Arguments"), arguments_, tr("Put one with blanks in \"double quotes\""), {});
  add(tr("Folder"), folder_, tr("Where it runs; by default where clscope was started"),
      [this] { return QFileDialog::getExistingDirectory(this, tr("Choose its folder")); });
  add(tr("Capture"), output_, tr("By default a new file in clscope's own folder"), [this] {
    return QFileDialog::getSaveFileName(this, tr("Record into"), {}, tr("Captures (*.clcapture)"));
  });
  add(tr("Use a kernel"), replacement_,
      tr("Optional: a saved launch that replaces the program's kernel of that name"), [this] {
        return QFileDialog::getOpenFileName(this, tr("Choose a launch"), {}, tr("Launches (*.cllaunch)"));
      });
  snapshots_->setEditable(true);
  snapshots_->addItems({"first", "none", "all"});
  snapshots_->setAccessibleName(tr("Snapshots"));
  snapshots_->setMinimumContentsLength(14);
  auto* snapshots = new QHBoxLayout;
  snapshots->addWidget(snapshots_);
  snapshots->addWidget(theme::caption(tr("The launches to keep for replay, such as blur:3 for its third")),
                       1);
  form->addRow(tr("Snapshots"), snapshots);
  form->addRow({}, device_times_);
  form->addRow({}, cache_);
  return form;
}

QLayout* RecordPane::make_buttons() {
  auto* sample = new QPushButton(tr("Record the sample"));
  sample->setToolTip(tr("A small program with five planted faults"));
  auto* open = new QPushButton(line_icon("open"), tr("Open a capture…"));
  record_->setEnabled(false);
  back_->hide();
  connect(program_, &QLineEdit::textChanged, this,
          [this](const QString& text) { record_->setEnabled(!text.trimmed().isEmpty()); });
  auto* row = new QHBoxLayout;
  row->addStretch();
  for (const auto& [button, signal] : {std::pair(record_, &RecordPane::record_wanted),
                                       {sample, &RecordPane::sample_wanted},
                                       {open, &RecordPane::open_wanted},
                                       {back_, &RecordPane::back_wanted}}) {
    button->setMinimumSize(140, 32);
    row->addWidget(button);
    connect(button, &QPushButton::clicked, this, signal);
  }
  row->addStretch();
  return row;
}

RecordRequest RecordPane::request() const {
  const QString replacement = replacement_->text().trimmed();
  return {QStringList{program_->text().trimmed()} + QProcess::splitCommand(arguments_->text()),
          folder_->text().trimmed(),
          snapshots_->currentText().simplified(),
          output_->text().trimmed(),
          device_times_->isChecked(),
          cache_->isChecked(),
          replacement.isEmpty() ? QStringList() : QStringList{replacement}};
}

void RecordPane::set_request(const RecordRequest& request) {
  program_->setText(request.command.value(0));
  arguments_->setText(joined(request.command.mid(1)));
  folder_->setText(request.folder);
  snapshots_->setCurrentText(request.snapshots);
  output_->setText(request.output);
  device_times_->setChecked(request.device_times);
  cache_->setChecked(request.cache);
  replacement_->setText(request.replacements.value(0));
}

void RecordPane::offer_going_back(bool offered) { back_->setVisible(offered); }

}  // namespace clscope
