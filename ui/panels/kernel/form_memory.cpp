#include "ui/panels/kernel/form_memory.h"

#include <QSettings>

#include "engine/workbench/files/launch_file.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr qsizetype kMostFiles = 100;

QString form_json(Launch launch) {
  for (ProgramCode& program : launch.programs) program = {{.options = program.main.options}};
  launch.data.clear();
  launch.origin.reset();
  return to_qt(launch_json(launch, "/"));
}

}  // namespace

bool FormMemory::same_form(const Launch& one, const Launch& other) {
  return form_json(one) == form_json(other);
}

void FormMemory::remember(const QString& key, const Launch& launch) {
  entries_.removeIf([&](const Entry& entry) { return entry.key == key; });
  entries_.prepend({key, form_json(launch)});
  if (entries_.size() > kMostFiles) entries_.removeLast();
}

std::optional<Launch> FormMemory::recall(const QString& key, const Launch& launch) const {
  const auto entry = std::ranges::find(entries_, key, &Entry::key);
  if (entry == entries_.end() || entry->json == form_json(launch)) return std::nullopt;
  Launch form;
  try {
    form = launch_from_json(entry->json.toStdString(), "/");
  } catch (const Error&) {
    return std::nullopt;  // of a newer clscope
  }
  if (form.programs.size() != launch.programs.size()) return std::nullopt;
  const std::vector<ProgramCode> options = std::exchange(form.programs, launch.programs);
  for (std::size_t index = 0; index < options.size(); ++index)
    form.programs[index].main.options = options[index].main.options;
  form.data = launch.data;
  form.origin = launch.origin;
  if (!entry->json.contains("\"data_folder\"")) form.data_folder = launch.data_folder;
  return form;
}

void FormMemory::save(QSettings& settings) const {
  settings.remove("forms");
  settings.beginWriteArray("forms");
  for (int index = 0; index < entries_.size(); ++index) {
    settings.setArrayIndex(index);
    settings.setValue("file", entries_[index].key);
    settings.setValue("launch", entries_[index].json);
  }
  settings.endArray();
}

void FormMemory::restore(QSettings& settings) {
  const int count = std::min<int>(settings.beginReadArray("forms"), kMostFiles);
  for (int index = 0; index < count; ++index) {
    settings.setArrayIndex(index);
    entries_.append({settings.value("file").toString(), settings.value("launch").toString()});
  }
  settings.endArray();
}

}  // namespace clscope
