#include "ui/panels/query/state/workspace.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <algorithm>
#include <array>

#include "engine/export/csv_export.h"
#include "engine/system/file_replacement.h"
#include "engine/system/mapped_file.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr auto kFormat = "clscope-workspace";
constexpr int kVersion = 1;
constexpr std::uint64_t kLargestFile = 16 << 20;
constexpr qsizetype kMostTables = 256;

// In the order of their enumerations.
constexpr std::array kChartNames{"automatic", "histogram", "bars", "line", "scatter", "density"};
constexpr std::array kViewNames{"chart", "linked", "convergence", "explain", "import"};

std::string text_of(const QJsonValue& value) { return value.toString().toStdString(); }

template <class Enum, class Names>
Enum named(const Names& names, const QJsonValue& value) {
  const auto found = std::ranges::find_if(names, [&](const char* name) { return value.toString() == name; });
  return static_cast<Enum>(found == names.end() ? 0 : found - names.begin());
}

QJsonObject json_of(const TableSource& table, const Question& question, const QDir& folder) {
  QJsonArray files;
  for (const std::filesystem::path& file : table.files)
    files << folder.relativeFilePath(QFileInfo(file).filePath());
  QJsonArray settings;
  for (const ImportSetting& setting : settings_of(table.options)) {
    settings << QJsonObject{{"name", to_qt(setting.name)}, {"value", to_qt(setting.value)}};
  }
  QJsonArray linked;
  if (const auto columns = question.linked.find(table.name); columns != question.linked.end()) {
    for (const std::string& column : columns->second) linked << to_qt(column);
  }
  QJsonObject widths;
  for (const auto& [key, bins] : question.bins) {
    if (key.first == table.name && !bins.width.empty()) widths[to_qt(key.second)] = to_qt(bins.width);
  }
  QJsonObject json{{"name", to_qt(table.name)},
                   {"files", files},
                   {"import", settings},
                   {"linked", linked},
                   {"bin_widths", widths}};
  if (files.isEmpty()) json["sample"] = true;
  return json;
}

TableSource table_of(const QJsonObject& json, const QDir& folder) {
  TableSource table{text_of(json["name"])};
  for (const auto file : json["files"].toArray()) {
    const QString path = QDir::cleanPath(folder.absoluteFilePath(file.toString()));
    if (!QFileInfo::exists(path)) throw Error("its data file " + path.toStdString() + " is missing");
    table.files.emplace_back(path.toStdString());
  }
  if (table.name.empty()) throw Error("a table has no name");
  if (table.files.empty() && !json["sample"].toBool())
    throw Error("the table " + table.name + " has no files");
  for (const auto entry : json["import"].toArray()) {
    const QJsonObject setting = entry.toObject();
    apply_setting(table.options, {text_of(setting["name"]), text_of(setting["value"])});
  }
  return table;
}

QJsonObject checked_json(const QByteArray& bytes) {
  QJsonParseError fault{};
  QJsonObject json = QJsonDocument::fromJson(bytes, &fault).object();
  if (fault.error != QJsonParseError::NoError) {
    throw Error(fault.errorString().toStdString() + " on line " +
                std::to_string(bytes.left(fault.offset).count('\n') + 1));
  }
  const int version = json.value("version").toInt();
  if (json.value("format") != kFormat || version < 1) throw Error("it is not a clscope workspace");
  if (version > kVersion) {
    throw Error("it has version " + std::to_string(version) +
                ", from a newer clscope; this one reads version " + std::to_string(kVersion));
  }
  return json;
}

Workspace workspace_of(const QJsonObject& json, const QDir& folder) {
  Workspace workspace;
  Question& question = workspace.question;
  if (json["tables"].toArray().size() > kMostTables)
    throw Error("it has more than the limit of " + std::to_string(kMostTables) + " tables");
  for (const auto entry : json["tables"].toArray()) {
    const QJsonObject table = entry.toObject();
    workspace.tables.push_back(table_of(table, folder));
    auto& linked = question.linked[workspace.tables.back().name];
    for (const auto column : table["linked"].toArray()) linked.push_back(text_of(column));
    const QJsonObject widths = table["bin_widths"].toObject();
    for (const QString& column : widths.keys())
      question.bins[{workspace.tables.back().name, column.toStdString()}].width = text_of(widths[column]);
  }
  question.query = text_of(json["query"]);
  question.bits = std::clamp(json["bits"].toInt(kDefaultBits), 1, kMostBits);
  question.exact = json["exact"].toBool(true);
  question.view = named<QueryView>(kViewNames, json["view"]);
  const QJsonObject chart = json["chart"].toObject();
  question.chart = {named<ChartKind>(kChartNames, chart["kind"]), text_of(chart["x"]), text_of(chart["y"])};
  workspace.log_scale = chart["log"].toBool();
  workspace.chart_title = chart["title"].toString();
  for (const auto query : json["history"].toArray()) workspace.history << query.toString();
  return workspace;
}

}  // namespace

bool is_workspace(const QString& path, const QByteArray& head) {
  return QFileInfo(path).suffix().compare(kWorkspaceSuffix, Qt::CaseInsensitive) == 0 ||
         (head.startsWith('{') && head.contains(QByteArray("\"format\": \"") + kFormat + '"'));
}

std::string workspace_json(const Workspace& workspace, const std::filesystem::path& file) {
  const Question& question = workspace.question;
  QJsonArray tables;
  for (const TableSource& table : workspace.tables)
    tables << json_of(table, question, QFileInfo(file).absoluteDir());
  const QJsonObject chart{{"kind", kChartNames.at(static_cast<std::size_t>(question.chart.kind))},
                          {"x", to_qt(question.chart.x)},
                          {"y", to_qt(question.chart.y)},
                          {"log", workspace.log_scale},
                          {"title", workspace.chart_title}};
  const QJsonObject json{{"format", kFormat},
                         {"version", kVersion},
                         {"tables", tables},
                         {"query", to_qt(question.query.sql())},
                         {"bits", question.bits},
                         {"exact", question.exact},
                         {"view", kViewNames.at(static_cast<std::size_t>(question.view))},
                         {"chart", chart},
                         {"history", QJsonArray::fromStringList(workspace.history)}};
  return QJsonDocument(json).toJson().toStdString();
}

void save_workspace(const Workspace& workspace, const std::filesystem::path& file) {
  for (const TableSource& table : workspace.tables) refuse_to_replace_input(file, table.files);
  replace_file(file, workspace_json(workspace, file));
}

Workspace read_workspace(const std::filesystem::path& file, const Progress& progress) {
  const QByteArray bytes = QByteArray::fromStdString(read_file(file, kLargestFile, progress));
  try {
    return workspace_of(checked_json(bytes), QFileInfo(file).absoluteDir());
  } catch (const Error& error) {
    throw Error("Cannot open the workspace " + file.string() + ": " + error.what());
  }
}

}  // namespace clscope
