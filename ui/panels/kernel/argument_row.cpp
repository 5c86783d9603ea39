#include "ui/panels/kernel/argument_row.h"

#include <QBoxLayout>
#include <QDir>
#include <QFileDialog>
#include <QFormLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QMenu>
#include <QPointer>
#include <QRegularExpression>
#include <QToolButton>

#include "engine/import/import.h"
#include "engine/workbench/arguments/struct_text.h"
#include "engine/workbench/files/picture.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr std::size_t kMostStructFields = 48;  // beyond that a struct is only its JSON

QString syntax_of(const Parameter& parameter) {
  switch (parameter.kind) {
    case ParameterKind::Value:
      if (!parameter.type || parameter.type->raw)
        return ArgumentRow::tr(
            R"({"field": 1, ...}, zeros, bytes:HEX, or numbers of one type, such as int:1,2)");
      return parameter.type->lanes > 1 ? ArgumentRow::tr("A list, or one number for every lane")
                                       : ArgumentRow::tr("A number; for an integer also an expression");
    case ParameterKind::Buffer:
      return ArgumentRow::tr(
          "zeros:N, fill:N:VALUE, range:N, random:N[:SEED], a list, bytes:HEX, @FILE[:COLUMN], column:NAME,\n"
          "buffer:NAME or null. N counts elements and may be WxH. A prefix such as float: sets the type.");
    case ParameterKind::Local:
      return ArgumentRow::tr("local:N for N elements, or local:group for one to each work-item");
    case ParameterKind::Image:
      return ArgumentRow::tr(
          "@picture.png, zeros:WxH, random:WxH, WxH:@FILE or buffer:NAME.\nA prefix such as uchar4: or "
          "bgra/unorm_int8: sets the format.");
    case ParameterKind::Sampler:
      return ArgumentRow::tr(
          "nearest or linear; none, clamp_to_edge, clamp, repeat or mirrored_repeat; normalized");
    case ParameterKind::Untold:
      return ArgumentRow::tr("With its type: int:7, float:zeros:64, local:float:64 or image2d:@picture.png");
    case ParameterKind::Unsupported:
      break;
  }
  return ArgumentRow::tr("clscope cannot supply this type");
}

// The "64x48" of "random:64x48", from what is typed or else from the default.
QString count_in(const QLineEdit& field) {
  for (const QString& text : {field.text(), field.placeholderText()}) {
    const QStringList pieces = text.split(':');
    for (const char* fill : {"zeros", "fill", "range", "random"}) {
      if (pieces.contains(fill)) return pieces.value(pieces.indexOf(fill) + 1);
    }
  }
  return "256";
}

// What is no JSON number, such as 0xff or a half-typed one, goes into a string.
std::string json_number(QString text) {
  static const QRegularExpression plain(R"(^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$)");
  text = text.remove('"').remove('\\').trimmed();
  return text.isEmpty() ? "0" : (plain.match(text).hasMatch() ? text : '"' + text + '"').toStdString();
}

}  // namespace

DefaultedField::DefaultedField(const QString& name, const QString& tip) {
  setAccessibleName(name);
  setToolTip(tip + ArgumentRow::tr("\nGrey is the default; press Right to edit it."));
  setMaxLength(1 << 24);
}

void DefaultedField::keyPressEvent(QKeyEvent* event) {
  const bool takes = event->key() == Qt::Key_Right || event->key() == Qt::Key_End;
  const bool is_value = placeholderText().contains(QRegularExpression("[0-9:,]"));  // not "automatic"
  if (takes && is_value && text().isEmpty()) setText(placeholderText());
  QLineEdit::keyPressEvent(event);
}

QString type_text(const Parameter& parameter) {
  const QString declared = to_qt(parameter.declared_type);
  const QString resolved = parameter.type ? to_qt(parameter.type->name()) : QString();
  const bool same = QString(declared).remove('*').section(' ', -1) == resolved;
  return resolved.isEmpty() || same ? declared : declared + " (" + resolved + ")";
}

ArgumentRow::ArgumentRow(const Parameter& parameter, const QString& role, const QString& text)
    : parameter_(parameter),
      field_(new DefaultedField(role + ' ' + to_qt(parameter.name), syntax_of(parameter))) {
  const QString name = to_qt(parameter.name);
  field_->setText(text);
  field_->setCursorPosition(0);
  field_->setEnabled(parameter.kind != ParameterKind::Unsupported);
  connect(field_, &QLineEdit::returnPressed, this, &ArgumentRow::submitted);
  QLabel* type = theme::caption(type_text(parameter));
  type->setToolTip(theme::plain_tooltip(type->text()));
  // A type that does not fit beside its name goes under it, and wraps there.
  constexpr int kRowWidth = 200;
  const bool fits = fontMetrics().horizontalAdvance(name + "    " + type->text()) < kRowWidth;
  auto* title = new QBoxLayout(fits ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
  title->setSpacing(fits ? theme::kSpacing : 0);
  title->addWidget(theme::heading(name));
  title->addWidget(type, 1);
  auto* entry = new QHBoxLayout;
  entry->setSpacing(4);
  entry->addWidget(field_);
  if (parameter.kind != ParameterKind::Value && parameter.kind < ParameterKind::Unsupported) {
    auto* button = new QToolButton;
    auto* menu = new QMenu(button);
    button->setText(tr("Pick") + "  ");  // room for the menu's arrow
    button->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    button->setAccessibleName(tr("Choices for %1").arg(name));
    button->setToolTip(tr("Choose what fills it"));
    button->setPopupMode(QToolButton::InstantPopup);
    button->setMenu(menu);
    connect(menu, &QMenu::aboutToShow, this, [this, menu] { fill_menu(*menu); });
    entry->addWidget(button);
  }
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(1);
  layout->addLayout(title);
  layout->addLayout(entry);
  const std::size_t fields = parameter.type ? parameter.type->fields.size() : 0;
  if (parameter.kind == ParameterKind::Value && fields > 0 && fields <= kMostStructFields)
    layout->addLayout(make_struct_fields());
}

QLayout* ArgumentRow::make_struct_fields() {
  auto* form = new QFormLayout;
  form->setContentsMargins(theme::kMargin, 2, 0, 0);
  form->setVerticalSpacing(2);
  form->setRowWrapPolicy(QFormLayout::WrapLongRows);
  for (const StructField& member : parameter_.type.value().fields) {
    auto* edit = struct_fields_.emplace_back(new QLineEdit);
    edit->setAccessibleName(field_->accessibleName() + to_qt(member.name));
    edit->setToolTip(to_qt(ClType{member.scalar}.name()));
    edit->setPlaceholderText("0");
    form->addRow(theme::plain_label(to_qt(member.name)), edit);
    connect(edit, &QLineEdit::returnPressed, this, &ArgumentRow::submitted);
    connect(edit, &QLineEdit::textEdited, this, [this] {
      field_->setText(to_qt(element_json(parameter_.type.value(), [this](std::size_t lane) {
        return json_number(struct_fields_[lane]->text());
      })));
      field_->setCursorPosition(0);
    });
  }
  connect(field_, &QLineEdit::textEdited, this, &ArgumentRow::show_struct_fields);
  show_struct_fields();
  return form;
}

void ArgumentRow::show_struct_fields() {
  std::optional<DataArray> value;
  try {
    const std::string text = field_->text().toStdString();
    ArraySources none;
    if (is_struct_text(text) || text.starts_with("bytes:")) value = make_array(text, parameter_.type, none);
  } catch (const Error&) {
    return;  // it is being typed
  }
  for (std::size_t lane = 0; lane < struct_fields_.size(); ++lane)
    struct_fields_[lane]->setText(value ? to_qt(value->text(lane)) : QString());
}

void ArgumentRow::offer(QMenu& menu, const QString& title, const QString& text) {
  menu.addAction(QString(title).replace('&', "&&"), this, [this, text] {
    field_->setText(text);
    field_->setFocus();
  });
}

QString ArgumentRow::shape_prefix() const {
  return parameter_.kind == ParameterKind::Image ? count_in(*field_) + ":" : QString();
}

void ArgumentRow::fill_menu(QMenu& menu) {
  menu.clear();
  qDeleteAll(menu.findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
  offer(menu, tr("Default"), {});
  if (parameter_.kind == ParameterKind::Local) {
    offer(menu, tr("One element to each work-item"), "local:group");
    offer(menu, tr("A fixed number of elements"), "local:256");
    return;
  }
  if (parameter_.kind == ParameterKind::Sampler) {
    offer(menu, tr("Nearest pixel, edges continued"), "nearest,clamp_to_edge");
    offer(menu, tr("Nearest pixel, zero outside"), "nearest,clamp");
    offer(menu, tr("Interpolated, coordinates from 0 to 1"), "linear,clamp_to_edge,normalized");
    offer(menu, tr("Interpolated and repeating"), "linear,repeat,normalized");
    return;
  }
  const QString count = count_in(*field_);
  offer(menu, tr("Zeros"), "zeros:" + count);
  offer(menu, tr("One value throughout"), "fill:" + count + ":1");
  offer(menu, tr("0, 1, 2, …"), "range:" + count);
  offer(menu, tr("Random, from a seed"), "random:" + count + ":1");
  if (parameter_.type && !parameter_.type->fields.empty()) {
    const QString fields = to_qt(element_json(*parameter_.type, [](std::size_t) { return "0"; }));
    offer(menu, tr("One struct throughout, by field"), "fill:" + count + ":" + fields);
    offer(menu, tr("A list of structs, by field"), "[" + fields + "]");
  } else if (parameter_.kind == ParameterKind::Buffer) {
    offer(menu, tr("A list"), "1,2,3,4");
  }
  menu.addAction(tr("A file or a picture…"), this, &ArgumentRow::choose_file);
  extend_menu(menu);
}

void ArgumentRow::choose_file() {
  const QPointer<ArgumentRow> alive(this);
  const QString folder = data_folder();
  QString path = QFileDialog::getOpenFileName(
      window(), field_->accessibleName(), folder,
      tr("Data and pictures (%1 *.bin *.png *.jpg *.jpeg);;All files (*)").arg(to_qt(data_file_patterns())));
  if (!folder.isEmpty() && path.startsWith(folder + '/')) path = QDir(folder).relativeFilePath(path);
  if (!alive || path.isEmpty()) return;
  const bool has_shape = is_picture(path.toStdString()) || path.endsWith(".npy");
  field_->setText((has_shape ? QString() : shape_prefix()) + "@" + path);
}

}  // namespace clscope
