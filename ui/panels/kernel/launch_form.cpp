#include "ui/panels/kernel/launch_form.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QDir>
#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPointer>
#include <QRegularExpression>
#include <QToolButton>

#include "engine/import/import.h"
#include "engine/workbench/arguments/defaults.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

// In an empty field, Right or End turns the grey default into text to edit.
class DefaultedField : public QLineEdit {
 protected:
  void keyPressEvent(QKeyEvent* event) override {
    const bool takes = event->key() == Qt::Key_Right || event->key() == Qt::Key_End;
    const bool is_value = placeholderText().contains(QRegularExpression("[0-9:,]"));  // not "automatic"
    if (takes && is_value && text().isEmpty()) setText(placeholderText());
    QLineEdit::keyPressEvent(event);
  }
};

// "global real* (float)"
QString type_text(const Parameter& parameter) {
  const QString declared = to_qt(parameter.declared_type);
  const QString resolved = parameter.type ? to_qt(parameter.type->name()) : QString();
  const bool same = QString(declared).remove('*').section(' ', -1) == resolved;
  return resolved.isEmpty() || same ? declared : declared + " (" + resolved + ")";
}

QString syntax_of(const Parameter& parameter) {
  switch (parameter.kind) {
    case ParameterKind::Value:
      if (!parameter.type || parameter.type->raw)
        return LaunchForm::tr("zeros, bytes:HEX, or numbers of one type, such as int:1,2");
      return parameter.type->lanes > 1 ? LaunchForm::tr("A list, or one number for every lane")
                                       : LaunchForm::tr("A number");
    case ParameterKind::Buffer:
      return LaunchForm::tr(
          "zeros:N, range:N, random:N[:SEED], a list, bytes:HEX, @FILE[:COLUMN], column:NAME or null.\n"
          "N counts elements and may be WxH. A prefix such as float: sets the type.");
    case ParameterKind::Local:
      return LaunchForm::tr("local:N for N elements, or local:group for one to each work-item");
    case ParameterKind::Image:
      return LaunchForm::tr(
          "zeros:WxH, range:WxH, random:WxH or WxH:@FILE.\nA prefix such as float: or uchar4: sets the "
          "pixel's type.");
    case ParameterKind::Sampler:
      return LaunchForm::tr(
          "nearest or linear; none, clamp_to_edge, clamp, repeat or mirrored_repeat; normalized");
    case ParameterKind::Unsupported:
      break;
  }
  return LaunchForm::tr("clscope cannot supply this type");
}

// The "64x48" of "random:64x48", from what is typed or else from the default.
QString count_in(const QLineEdit& field) {
  for (const QString& text : {field.text(), field.placeholderText()}) {
    const QStringList pieces = text.split(':');
    for (const char* fill : {"zeros", "range", "random"}) {
      if (pieces.contains(fill)) return pieces.value(pieces.indexOf(fill) + 1);
    }
  }
  return "256";
}

}  // namespace

LaunchForm::LaunchForm(QWidget* parent)
    : QScrollArea(parent),
      kernels_(new QComboBox),
      global_(make_field(tr("Global size"), tr("Work-items in each dimension, such as 1024 or 64,64"))),
      local_(make_field(tr("Local size"), tr("Work-items in a work-group. It must divide the global size."))),
      offset_(make_field(tr("Offset"), tr("The first global id in each dimension"))),
      time_limit_(new QDoubleSpinBox),
      rows_(new QVBoxLayout),
      note_(theme::caption()) {
  kernels_->setAccessibleName(tr("Kernel"));
  kernels_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  connect(kernels_, &QComboBox::activated, this, [this] {
    typed_.kernel = kernels_->currentText().toStdString();
    make_argument_rows();
  });
  for (QLineEdit* field : {global_, local_})
    connect(field, &QLineEdit::textChanged, this, &LaunchForm::show_defaults);
  offset_->setPlaceholderText("0");
  time_limit_->setAccessibleName(tr("Time limit"));
  time_limit_->setToolTip(tr("A kernel that runs longer is stopped"));
  time_limit_->setRange(0, 86400);
  time_limit_->setDecimals(1);
  time_limit_->setSuffix(tr(" s"));
  time_limit_->setSpecialValueText(tr("none"));

  auto* sizes = new QFormLayout;
  sizes->setVerticalSpacing(4);
  sizes->addRow(tr("Kernel"), kernels_);
  for (QWidget* field : std::initializer_list<QWidget*>{global_, local_, offset_, time_limit_})
    sizes->addRow(field->accessibleName(), field);
  auto* content = new QWidget;
  auto* layout = new QVBoxLayout(content);
  layout->setContentsMargins(theme::kSpacing, 0, theme::kSpacing, 0);
  layout->addLayout(sizes);
  layout->addSpacing(2);
  layout->addLayout(rows_);
  layout->addWidget(note_);
  layout->addStretch();
  rows_->setSpacing(4);
  setWidget(content);
  setWidgetResizable(true);
  setFrameShape(QFrame::NoFrame);
  setFocusPolicy(Qt::NoFocus);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setMinimumWidth(230);
}

QLineEdit* LaunchForm::make_field(const QString& name, const QString& tip) {
  auto* field = new DefaultedField;
  field->setAccessibleName(name);
  field->setToolTip(tip + tr("\nGrey is the default; press Right to edit it."));
  field->setMaxLength(1 << 20);
  connect(field, &QLineEdit::returnPressed, this, &LaunchForm::submitted);
  return field;
}

void LaunchForm::set_launch(const Launch& launch) {
  typed_ = launch;
  outline_.reset();
  kernels_->clear();
  make_argument_rows();
  global_->setText(to_qt(launch.global));
  local_->setText(to_qt(launch.local));
  offset_->setText(to_qt(launch.offset));
  time_limit_->setValue(launch.time_limit_seconds);
}

void LaunchForm::set_outline(const ProgramOutline& outline, const ProgramSource& program) {
  outline_ = outline;
  typed_.program = program;
  kernels_->clear();
  for (const KernelOutline& each : outline.kernels) kernels_->addItem(to_qt(each.name));
  kernels_->setCurrentText(to_qt(typed_.kernel));
  typed_.kernel = kernels_->currentText().toStdString();
  make_argument_rows();
}

const KernelOutline* LaunchForm::kernel() const {
  return outline_ && kernels_->currentIndex() >= 0 ? &outline_->kernels.at(kernels_->currentIndex())
                                                   : nullptr;
}

Launch LaunchForm::launch() const {
  Launch launch = typed_;
  launch.global = global_->text().trimmed().toStdString();
  launch.local = local_->text().trimmed().toStdString();
  launch.offset = offset_->text().trimmed().toStdString();
  launch.time_limit_seconds = time_limit_->value();
  launch.gaps = Gaps::FollowEdits;
  if (launch.data_folder.empty()) launch.data_folder = launch.program.folder;
  std::erase_if(launch.arguments, [](const auto& argument) { return argument.second.empty(); });
  return launch;
}

QStringList LaunchForm::outputs() const {
  QStringList names;
  if (kernel() == nullptr) return names;
  for (const Parameter& parameter : kernel()->parameters) {
    if (parameter.writable) names << to_qt(parameter.name);
  }
  return names;
}

void LaunchForm::set_local_size(const QString& size) { local_->setText(size); }

void LaunchForm::set_loaded_columns(const QStringList& names) {
  if (list_columns_) list_columns_(names);
}

// The rows stay while the signature does, so that a run does not take the focus from a field.
void LaunchForm::make_argument_rows() {
  const std::vector<Parameter> parameters =
      kernel() != nullptr ? kernel()->parameters : std::vector<Parameter>();
  QString signature;
  for (const Parameter& parameter : parameters)
    signature += type_text(parameter) + to_qt(parameter.name) + ';';
  if (signature != std::exchange(shown_signature_, signature)) {
    fields_.clear();
    while (const auto row = std::unique_ptr<QLayoutItem>(rows_->takeAt(0))) {
      row->widget()->setParent(nullptr);
      row->widget()->deleteLater();
    }
    QWidget* previous = time_limit_;
    for (const Parameter& parameter : parameters) {
      QWidget* row = make_argument_row(parameter);
      rows_->addWidget(row);
      for (QWidget* control : row->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        if (control->focusPolicy() != Qt::NoFocus) setTabOrder(std::exchange(previous, control), control);
      }
    }
  }
  note_->setText(!outline_             ? tr("The arguments appear once the source builds.")
                 : kernel() == nullptr ? tr("The source has no kernel.")
                                       : tr("The kernel takes no arguments."));
  note_->setVisible(parameters.empty());
  kernels_->setEnabled(kernels_->count() > 0);
  show_defaults();
  Q_EMIT kernel_changed();
}

QWidget* LaunchForm::make_argument_row(const Parameter& parameter) {
  const QString name = to_qt(parameter.name);
  QLineEdit* field = fields_[parameter.name] = make_field(tr("Argument %1").arg(name), syntax_of(parameter));
  field->setText(to_qt(typed_.arguments[parameter.name]));
  field->setEnabled(parameter.kind != ParameterKind::Unsupported);
  connect(field, &QLineEdit::textChanged, this, [this, key = parameter.name](const QString& text) {
    typed_.arguments[key] = text.trimmed().toStdString();
  });
  QLabel* type = theme::caption(type_text(parameter));
  type->setWordWrap(false);
  type->setToolTip(theme::plain_tooltip(type->text()));
  type->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  auto* title = new QHBoxLayout;
  title->addWidget(theme::heading(name));
  title->addSpacing(theme::kSpacing);
  title->addWidget(type, 1);
  auto* entry = new QHBoxLayout;
  entry->setSpacing(4);
  entry->addWidget(field);
  if (parameter.kind != ParameterKind::Value && parameter.kind != ParameterKind::Unsupported) {
    auto* button = new QToolButton;
    auto* menu = new QMenu(button);
    button->setText(tr("Pick") + "  ");  // room for the menu's arrow
    button->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    button->setAccessibleName(tr("Choices for %1").arg(name));
    button->setToolTip(tr("Choose what fills it"));
    button->setPopupMode(QToolButton::InstantPopup);
    button->setMenu(menu);
    connect(menu, &QMenu::aboutToShow, this,
            [this, menu, parameter, field] { fill_menu(*menu, parameter, field); });
    entry->addWidget(button);
  }
  auto* row = new QWidget;
  auto* layout = new QVBoxLayout(row);
  layout->setContentsMargins({});
  layout->setSpacing(1);
  layout->addLayout(title);
  layout->addLayout(entry);
  return row;
}

void LaunchForm::fill_menu(QMenu& menu, const Parameter& parameter, QLineEdit* field) {
  menu.clear();
  qDeleteAll(menu.findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
  const auto offer = [field](QMenu& in, const QString& title, const QString& text) {
    in.addAction(title, field, [field, text] {
      field->setText(text);
      field->setFocus();
    });
  };
  offer(menu, tr("Default"), {});
  if (parameter.kind == ParameterKind::Local) {
    offer(menu, tr("One element to each work-item"), "local:group");
    offer(menu, tr("A fixed number of elements"), "local:256");
    return;
  }
  if (parameter.kind == ParameterKind::Sampler) {
    offer(menu, tr("Nearest pixel, edges continued"), "nearest,clamp_to_edge");
    offer(menu, tr("Nearest pixel, zero outside"), "nearest,clamp");
    offer(menu, tr("Interpolated, coordinates from 0 to 1"), "linear,clamp_to_edge,normalized");
    offer(menu, tr("Interpolated and repeating"), "linear,repeat,normalized");
    return;
  }
  const QString count = count_in(*field);
  const QString shape = parameter.kind == ParameterKind::Image ? count + ":" : QString();
  offer(menu, tr("Zeros"), "zeros:" + count);
  offer(menu, tr("0, 1, 2, …"), "range:" + count);
  offer(menu, tr("Random, from a seed"), "random:" + count + ":1");
  if (shape.isEmpty()) offer(menu, tr("A list"), "1,2,3,4");
  menu.addAction(tr("A file…"), this, [this, field, shape] { choose_file(shape, field); });
  const QPointer<QMenu> columns = menu.addMenu(tr("A column of a loaded table"));
  list_columns_ = [columns, offer, shape](const QStringList& names) {
    if (!columns) return;
    columns->clear();
    for (const QString& name : names)
      offer(*columns, QString(name).replace('&', "&&"), shape + "column:" + name);
    if (names.isEmpty())
      columns->addAction(tr("Open a data file on the Query page first"))->setEnabled(false);
  };
  Q_EMIT columns_wanted();
}

void LaunchForm::choose_file(const QString& prefix, QLineEdit* field) {
  const QPointer<QLineEdit> target(field);
  const QString folder = to_qt(launch().data_folder.native());
  QString path =
      QFileDialog::getOpenFileName(this, field->accessibleName(), folder,
                                   tr("Data (%1 *.bin);;All files (*)").arg(to_qt(data_file_patterns())));
  if (!folder.isEmpty() && path.startsWith(folder + '/')) path = QDir(folder).relativeFilePath(path);
  if (target && !path.isEmpty()) target->setText(prefix + "@" + path);
}

void LaunchForm::show_defaults() {
  const Launch defaults = kernel() != nullptr ? default_launch(launch(), *kernel()) : Launch();
  global_->setPlaceholderText(to_qt(defaults.global));
  const bool required = kernel() != nullptr && kernel()->required_group[0] > 0;
  local_->setPlaceholderText(!defaults.local.empty() ? to_qt(defaults.local)
                             : required              ? tr("as required")
                                                     : tr("automatic"));
  for (const auto& [name, field] : fields_) {
    field->setPlaceholderText(field->isEnabled() ? to_qt(defaults.arguments.at(name))
                                                 : tr("cannot be supplied"));
  }
}

}  // namespace clscope
