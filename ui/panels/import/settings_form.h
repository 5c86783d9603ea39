// A field for each import setting, which shows what was detected until the user chooses otherwise.
#pragma once

#include <QWidget>
#include <vector>

#include "engine/import/import_options.h"

class QComboBox;
class QFormLayout;
class QLineEdit;

namespace clscope {

class SettingsForm : public QWidget {
  Q_OBJECT

 public:
  explicit SettingsForm(QWidget* parent = nullptr);

  // Shows the fields that apply to the detected format.
  void show_settings(const ImportOptions& chosen, const ImportOptions& detected);

 Q_SIGNALS:
  // `value` is "auto" when the user returns the setting to detection.
  void setting_chosen(const QString& name, const QString& value);

 private:
  struct Field {
    std::string_view name;
    unsigned formats = 0;
    QComboBox* choices = nullptr;  // either this
    QLineEdit* text = nullptr;     // or this
  };

  void add_field(const char* name, const QString& label, unsigned formats, bool takes_any_text = false);

  QFormLayout* form_;
  std::vector<Field> fields_;
};

}  // namespace clscope
