#include "ui/panels/import/settings_form.h"

#include <QFormLayout>
#include <QLineEdit>

#include "ui/panels/import/choice_list.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr unsigned bit_of(FileFormat format) { return 1U << static_cast<unsigned>(format); }

constexpr unsigned kDelimited = bit_of(FileFormat::Delimited);
constexpr unsigned kJson = bit_of(FileFormat::Json);
constexpr unsigned kRows = kDelimited | bit_of(FileFormat::Xlsx);
constexpr unsigned kText = kRows | kJson;
constexpr unsigned kRaw = bit_of(FileFormat::Raw);
constexpr unsigned kAll = ~0U;

QString value_of(std::string_view name, const std::vector<ImportSetting>& settings) {
  QStringList values;
  for (const ImportSetting& setting : settings) {
    if (setting.name == name) values << to_qt(setting.value);
  }
  return values.join(' ');
}

}  // namespace

SettingsForm::SettingsForm(QWidget* parent) : QWidget(parent), form_(new QFormLayout(this)) {
  form_->setContentsMargins(0, 0, theme::kSpacing, 0);
  form_->setVerticalSpacing(4);
  add_field("format", tr("Format"), kAll);
  add_field("table", tr("Table"), kJson | bit_of(FileFormat::Xlsx) | bit_of(FileFormat::Npz));
  add_field("element-type", tr("Elements"), kRaw, true);
  add_field("raw-columns", tr("Columns"), kRaw);
  add_field("encoding", tr("Encoding"), kDelimited | kJson, true);
  add_field("separator", tr("Separator"), kDelimited, true);
  add_field("header-line", tr("Header line"), kRows);
  add_field("decimal", tr("Decimal mark"), kDelimited);
  add_field("date-order", tr("Date order"), kText);
  add_field("null", tr("Also NULL"), kAll);
  add_field("data-line", tr("First data line"), kRows);
  add_field("last-line", tr("Last data line"), kRows);
  add_field("uneven-rows", tr("Uneven rows"), kDelimited);
  add_field("empty-rows", tr("Empty rows"), kRows);
  add_field("stray-lines", tr("Stray lines"), kRows);
  add_field("nested", tr("Nested fields"), kJson);
  add_field("totals", tr("Rows of totals"), kText);
  add_field("quote", tr("Quotes"), kDelimited);
  add_field("escape", tr("Inner quotes"), kDelimited);
  add_field("first-year", tr("Earliest year"), kText);
  add_field("text", tr("Text"), kText);
}

void SettingsForm::add_field(const char* name, const QString& label, unsigned formats, bool takes_any_text) {
  const std::vector<ImportSettingHelp> helps = import_settings_help();
  const ImportSettingHelp& help = *std::ranges::find(helps, std::string_view(name), &ImportSettingHelp::name);
  Field field{name, formats};
  if (help.choices.empty()) {
    QLineEdit* text = field.text = new QLineEdit;
    connect(text, &QLineEdit::editingFinished, this, [this, name, text] {
      if (!text->isModified()) return;
      text->setModified(false);
      Q_EMIT setting_chosen(name, text->text().trimmed().isEmpty() ? "auto" : text->text().trimmed());
    });
  } else {
    QComboBox* choices = field.choices = new ChoiceList;
    choices->addItem({});
    for (const std::string_view choice : help.choices) choices->addItem(to_qt(choice));
    choices->setEditable(takes_any_text);
    if (takes_any_text) choices->setCompleter(nullptr);

    connect(choices, &QComboBox::activated, this, [this, name, choices](int index) {
      Q_EMIT setting_chosen(name, index == 0 ? "auto" : choices->itemText(index));
    });
  }
  QWidget* editor = field.text != nullptr ? static_cast<QWidget*>(field.text) : field.choices;
  editor->setObjectName(name);
  editor->setAccessibleName(label);
  editor->setToolTip(theme::plain_tooltip(tr("%1 (--%2)").arg(to_qt(help.help), name)));
  form_->addRow(label, editor);
  fields_.push_back(field);
}

void SettingsForm::show_settings(const ImportOptions& chosen, const ImportOptions& detected) {
  const std::vector<ImportSetting> own = settings_of(chosen);
  const std::vector<ImportSetting> found = settings_of(detected);
  const std::optional<FileFormat> format = chosen.format ? chosen.format : detected.format;
  for (const Field& field : fields_) {
    const QString value = value_of(field.name, own);
    const QString guess = value.isEmpty() ? value_of(field.name, found) : QString();
    const QString automatic =
        guess.isEmpty() ? tr("automatic") : tr("%1 (detected)").arg(guess == "0" ? tr("none") : guess);
    const bool applies = (field.formats & bit_of(format.value_or(FileFormat::Raw))) != 0 || !value.isEmpty();
    if (field.text != nullptr) {
      form_->setRowVisible(field.text, applies);
      field.text->setPlaceholderText(field.name == "null" ? tr("such as -999") : automatic);
      field.text->setText(value);
      continue;
    }
    form_->setRowVisible(field.choices, applies);
    field.choices->setItemText(0, automatic);
    if (!value.isEmpty() && field.choices->findText(value) < 0) field.choices->addItem(value);
    field.choices->setCurrentIndex(value.isEmpty() ? 0 : field.choices->findText(value));
  }
}

}  // namespace clscope
