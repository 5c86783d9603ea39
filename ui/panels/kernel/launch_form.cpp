#include "ui/panels/kernel/launch_form.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLabel>
#include <QMenu>
#include <QPointer>
#include <QToolButton>

#include "engine/text/ascii.h"
#include "engine/workbench/arguments/argument_names.h"
#include "engine/workbench/arguments/defaults.h"
#include "engine/workbench/arguments/recording_of.h"
#include "ui/panels/kernel/argument_row.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr int kProgramRole = Qt::UserRole;
constexpr int kNameRole = Qt::UserRole + 1;

QToolButton* tool_button(const QString& text, const QString& name) {
  auto* button = new QToolButton;
  button->setText(text);
  button->setAccessibleName(name);
  button->setToolTip(name);
  return button;
}

}  // namespace

LaunchForm::LaunchForm(QWidget* parent)
    : QScrollArea(parent),
      steps_(new QComboBox),
      remove_step_(tool_button("−", tr("Remove this step"))),
      kernels_(new QComboBox),
      global_(make_size_field(tr("Global size"),
                              tr("Work-items in each dimension, such as 1024, 64,64 or N/4"),
                              &LaunchStep::global)),
      local_(make_size_field(tr("Local size"),
                             tr("Work-items in a work-group. It must divide the global size."),
                             &LaunchStep::local)),
      offset_(
          make_size_field(tr("Offset"), tr("The first global id in each dimension"), &LaunchStep::offset)),
      time_limit_(new QDoubleSpinBox),
      rows_(new QVBoxLayout),
      note_(theme::caption()) {
  kernels_->setAccessibleName(tr("Kernel"));
  kernels_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  connect(kernels_, &QComboBox::activated, this, [this] {
    typed_.steps[step_].program = kernels_->currentData(kProgramRole).toULongLong();
    typed_.steps[step_].kernel = kernels_->currentData(kNameRole).toString().toStdString();
    choose_step(step_);
  });
  offset_->setPlaceholderText("0");
  time_limit_->setAccessibleName(tr("Time limit"));
  time_limit_->setToolTip(tr("A step that runs longer is stopped"));
  time_limit_->setRange(0, 86400);
  time_limit_->setDecimals(1);
  time_limit_->setSuffix(tr(" s"));
  time_limit_->setSpecialValueText(tr("none"));

  auto* sizes = new QFormLayout;
  sizes->setVerticalSpacing(4);
  sizes->addRow(tr("Step"), make_step_row());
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
  setMinimumWidth(250);
}

QLayout* LaunchForm::make_step_row() {
  steps_->setAccessibleName(tr("Step"));
  steps_->setToolTip(tr("The steps run in turn, and share the named buffers"));
  steps_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  QToolButton* add = tool_button("+", tr("Add a step after this one"));
  connect(steps_, &QComboBox::activated, this, &LaunchForm::choose_step);
  connect(add, &QToolButton::clicked, this, [this] {
    LaunchStep next = typed_.steps[step_];
    next.arguments.clear();
    typed_.steps.insert(typed_.steps.begin() + static_cast<std::ptrdiff_t>(step_ + 1), next);
    choose_step(step_ + 1);
  });
  connect(remove_step_, &QToolButton::clicked, this, [this] {
    typed_.steps.erase(typed_.steps.begin() + static_cast<std::ptrdiff_t>(step_));
    shown_signature_.clear();
    choose_step(std::min(step_, typed_.steps.size() - 1));
  });
  auto* row = new QHBoxLayout;
  row->setSpacing(2);
  row->addWidget(steps_, 1);
  row->addWidget(add);
  row->addWidget(remove_step_);
  return row;
}

QLineEdit* LaunchForm::make_size_field(const QString& name, const QString& tip,
                                       std::string LaunchStep::*size) {
  auto* field = new DefaultedField(name, tip);
  connect(field, &QLineEdit::returnPressed, this, &LaunchForm::submitted);
  connect(field, &QLineEdit::textChanged, this, [this, size](const QString& text) {
    typed_.steps[step_].*size = text.trimmed().toStdString();
    show_defaults();
  });
  return field;
}

void LaunchForm::set_launch(const Launch& launch) {
  typed_ = launch;
  outlines_.clear();
  step_ = 0;
  shown_signature_.clear();
  time_limit_->setValue(launch.time_limit_seconds);
  show_step();
}

void LaunchForm::set_outlines(const std::vector<ProgramOutline>& outlines,
                              const std::vector<ProgramCode>& programs) {
  outlines_ = outlines;
  typed_.programs = programs;
  typed_ = with_names(std::move(typed_), outlines);
  for (LaunchStep& step : typed_.steps) {
    const std::vector<KernelOutline>& kernels = outlines.at(step.program).kernels;
    if (kernel_of(step) == nullptr && !kernels.empty()) step.kernel = kernels.front().name;
  }
  show_step();
}

const KernelOutline* LaunchForm::kernel_of(const LaunchStep& step) const {
  if (outlines_.empty()) return nullptr;
  const std::vector<KernelOutline>& kernels = outlines_.at(step.program).kernels;
  const auto found = std::ranges::find(kernels, step.kernel, &KernelOutline::name);
  return found == kernels.end() ? nullptr : &*found;
}

Launch LaunchForm::launch() const {
  Launch launch = typed_;
  launch.time_limit_seconds = time_limit_->value();
  launch.gaps = Gaps::FollowEdits;
  if (launch.data_folder.empty()) launch.data_folder = launch.programs.front().main.folder;
  const auto is_empty = [](const auto& entry) { return entry.second.empty(); };
  for (LaunchStep& step : launch.steps) std::erase_if(step.arguments, is_empty);
  std::erase_if(launch.buffers, is_empty);
  std::erase_if(launch.expected, is_empty);
  return launch;
}

QStringList LaunchForm::outputs() const {
  QStringList names;
  for (const LaunchStep& step : typed_.steps) {
    const KernelOutline* kernel = kernel_of(step);
    for (const Parameter& parameter : kernel != nullptr ? kernel->parameters : std::vector<Parameter>()) {
      const auto given = step.arguments.find(parameter.name);
      std::string_view text = given == step.arguments.end() ? std::string_view() : given->second;
      if (parameter.writable) names << to_qt(take_prefix(text, "buffer:") ? text : parameter.name);
    }
  }
  for (const auto& [name, text] : typed_.expected) names << to_qt(name);
  names.removeDuplicates();
  return names;
}

void LaunchForm::set_local_size(std::size_t step, const QString& size) {
  if (step >= typed_.steps.size()) return;
  typed_.steps[step].local = size.toStdString();
  choose_step(step);
}

void LaunchForm::set_expected(const QString& buffer, const QString& text) {
  typed_.expected[buffer.toStdString()] = text.trimmed().toStdString();
  typed_.tolerances.erase(buffer.toStdString());
}

void LaunchForm::set_tolerance(std::optional<double> tolerance) {
  typed_.tolerance = tolerance;
  typed_.tolerances.clear();
}

void LaunchForm::set_loaded_columns(const QStringList& names) {
  if (list_columns_) list_columns_(names);
}

void LaunchForm::choose_step(std::size_t step) {
  step_ = step;
  show_step();
  Q_EMIT kernel_chosen(typed_.steps[step].program, to_qt(typed_.steps[step].kernel));
}

void LaunchForm::show_step() {
  const LaunchStep step = typed_.steps[step_];
  steps_->clear();
  for (std::size_t number = 1; number <= typed_.steps.size(); ++number) {
    steps_->addItem(tr("%1 of %2").arg(number).arg(typed_.steps.size()));
    steps_->setItemData(steps_->count() - 1, to_qt(typed_.steps[number - 1].kernel), Qt::ToolTipRole);
  }
  steps_->setCurrentIndex(static_cast<int>(step_));
  remove_step_->setEnabled(typed_.steps.size() > 1);
  kernels_->clear();
  for (std::size_t program = 0; program < outlines_.size(); ++program) {
    for (const KernelOutline& kernel : outlines_[program].kernels) {
      const QString name = to_qt(kernel.name);
      kernels_->addItem(
          outlines_.size() == 1 ? name : name + " (" + to_qt(typed_.programs[program].main.routine) + ")",
          static_cast<qulonglong>(program));
      kernels_->setItemData(kernels_->count() - 1, name, kNameRole);
      if (program == step.program && kernel.name == step.kernel)
        kernels_->setCurrentIndex(kernels_->count() - 1);
    }
  }
  kernels_->setEnabled(kernels_->count() > 0);
  for (const auto& [field, text] :
       {std::pair(global_, step.global), {local_, step.local}, {offset_, step.offset}}) {
    const QSignalBlocker quiet(field);
    if (field->text().trimmed() == to_qt(text)) continue;
    field->setText(to_qt(text));
    field->setCursorPosition(0);
  }
  make_rows();
}

// Those that the step uses, and their parents, each with the parameter that takes it.
std::vector<Parameter> LaunchForm::named_buffers() const {
  std::vector<Parameter> buffers;
  const LaunchStep& step = typed_.steps[step_];
  const KernelOutline* kernel = kernel_of(step);
  for (Parameter parameter : kernel != nullptr ? kernel->parameters : std::vector<Parameter>()) {
    const auto given = step.arguments.find(parameter.name);
    std::string_view text = given == step.arguments.end() ? std::string_view() : given->second;
    parameter.name = take_prefix(text, "buffer:") ? text : parent_in(text).value_or("");
    parameter.declared_type = tr("named buffer").toStdString();
    while (!parameter.name.empty() && std::ranges::count(buffers, parameter.name, &Parameter::name) == 0) {
      buffers.push_back(parameter);
      const auto fill = typed_.buffers.find(parameter.name);
      parameter.name = fill == typed_.buffers.end() ? "" : parent_in(fill->second).value_or("");
    }
  }
  return buffers;
}

// The rows stay while the signature does, so that a run does not take the focus from a field.
void LaunchForm::make_rows() {
  const KernelOutline* kernel = kernel_of(typed_.steps[step_]);
  std::vector<Parameter> parameters = kernel != nullptr ? kernel->parameters : std::vector<Parameter>();
  const std::size_t arguments = parameters.size();
  std::ranges::move(named_buffers(), std::back_inserter(parameters));
  QString signature = QString::number(step_);
  for (const Parameter& parameter : parameters) {
    signature += type_text(parameter) + to_qt(parameter.name) + ';';
    for (const StructField& field : parameter.type.value_or(ClType{}).fields) signature += to_qt(field.name);
  }
  if (signature != std::exchange(shown_signature_, signature)) {
    fields_.clear();
    while (const auto row = std::unique_ptr<QLayoutItem>(rows_->takeAt(0))) {
      row->widget()->setParent(nullptr);
      row->widget()->deleteLater();
    }
    QWidget* previous = time_limit_;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
      QWidget* row = make_row(parameters[index], index >= arguments);
      rows_->addWidget(row);
      for (QWidget* control : row->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        if (control->focusPolicy() != Qt::NoFocus) setTabOrder(std::exchange(previous, control), control);
      }
    }
  }
  note_->setText(outlines_.empty()   ? tr("The arguments appear once the source builds.")
                 : kernel == nullptr ? tr("The source has no kernel.")
                                     : tr("The kernel takes no arguments."));
  note_->setVisible(parameters.empty());
  show_defaults();
  Q_EMIT kernel_changed();
}

ArgumentRow* LaunchForm::make_row(const Parameter& parameter, bool is_buffer) {
  const auto text = [this, is_buffer, name = parameter.name]() -> std::string& {
    return (is_buffer ? typed_.buffers : typed_.steps[step_].arguments)[name];
  };
  auto* row = new ArgumentRow(parameter, is_buffer ? tr("Named buffer") : tr("Argument"), to_qt(text()));
  row->data_folder = [this] { return to_qt(launch().data_folder.native()); };
  row->extend_menu = [this, row, name = is_buffer ? "" : parameter.name](QMenu& menu) {
    extend_menu(menu, *row, name);
  };
  connect(row, &ArgumentRow::submitted, this, &LaunchForm::submitted);
  connect(&row->field(), &QLineEdit::textChanged, this, [this, text, row](const QString& typed) {
    text() = typed.trimmed().toStdString();
    // What is picked from the menu is whole at once; what is typed, only when the field is left.
    if (!row->field().isModified())
      QMetaObject::invokeMethod(this, &LaunchForm::make_rows, Qt::QueuedConnection);
  });
  connect(&row->field(), &QLineEdit::editingFinished, this, &LaunchForm::make_rows, Qt::QueuedConnection);
  if (is_buffer) {
    row->field().setPlaceholderText(tr("as its first argument's default"));
  } else {
    fields_[parameter.name] = &row->field();
  }
  return row;
}

// `argument` is empty in the row of a named buffer.
void LaunchForm::extend_menu(QMenu& menu, ArgumentRow& row, const std::string& argument) {
  const QPointer<QMenu> columns = menu.addMenu(tr("A column of a loaded table"));
  list_columns_ = [columns, &row](const QStringList& names) {
    if (!columns) return;
    columns->clear();
    for (const QString& name : names) row.offer(*columns, name, row.shape_prefix() + "column:" + name);
    if (names.isEmpty())
      columns->addAction(tr("Open a data file on the Query page first"))->setEnabled(false);
  };
  Q_EMIT columns_wanted();
  if (argument.empty()) return;
  menu.addSeparator();
  for (const auto& [name, fill] : typed_.buffers)
    row.offer(menu, tr("The buffer %1").arg(to_qt(name)), "buffer:" + to_qt(name));
  QLineEdit* field = &row.field();
  if (field->text().startsWith("buffer:")) return;
  menu.addAction(tr("Name it, to share it with other steps"), field,
                 [this, field, name = argument]() mutable {
                   while (typed_.buffers.contains(name)) name += "_" + std::to_string(step_ + 1);
                   typed_.buffers[name] =
                       (field->text().isEmpty() ? field->placeholderText() : field->text()).toStdString();
                   field->setText("buffer:" + to_qt(name));
                 });
}

void LaunchForm::show_defaults() {
  const LaunchStep& step = typed_.steps[step_];
  const KernelOutline* kernel = kernel_of(step);
  LaunchStep defaults;
  if (kernel != nullptr) {
    const Launch whole = launch();
    defaults = default_step(whole, whole.steps[step_], outlines_.at(step.program));
  }
  global_->setPlaceholderText(to_qt(defaults.global));
  const bool required = kernel != nullptr && kernel->required_group[0] > 0;
  local_->setPlaceholderText(!defaults.local.empty() ? to_qt(defaults.local)
                             : required              ? tr("as required")
                                                     : tr("automatic"));
  for (const auto& [name, field] : fields_)
    field->setPlaceholderText(field->isEnabled() ? to_qt(defaults.arguments[name])
                                                 : tr("cannot be supplied"));
}

}  // namespace clscope
