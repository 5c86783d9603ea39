#include "app/cli/import_flags.h"

#include <fmt/format.h>

#include "app/cli/terminal.h"

namespace clscope::cli {

void ImportFlags::add_to(std::vector<Option>& options) {
  for (const ImportSettingHelp& setting : import_settings_help()) {
    std::string help(setting.help);
    if (!setting.choices.empty()) help += fmt::format(" ({})", fmt::join(setting.choices, ", "));
    if (setting.repeats) help += "; may be repeated";
    options.push_back(
        {fmt::format("--{}", setting.name), std::string(setting.placeholder), help, &values_.emplace_back()});
  }
}

ImportOptions ImportFlags::options() const {
  const std::vector<ImportSettingHelp> settings = import_settings_help();
  ImportOptions options;
  try {
    for (std::size_t i = 0; i < values_.size(); ++i) {
      for (const std::string& value : values_[i])
        apply_setting(options, {std::string(settings[i].name), value});
    }
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
  return options;
}

ImportedTable import_and_warn(const std::vector<std::filesystem::path>& paths, const ImportOptions& options,
                              const Progress& progress) {
  ImportedTable imported = import_table(paths, options, progress);
  for (const ImportWarning& warning : imported.report.warnings) warn(warning.text_with_flags());
  return imported;
}

}  // namespace clscope::cli
