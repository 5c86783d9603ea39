#include "ui/panels/query/state/workspace.h"

#include <QDir>
#include <algorithm>
#include <array>

#include "engine/export/csv_export.h"
#include "engine/system/files/file_replacement.h"
#include "engine/system/files/mapped_file.h"
#include "engine/text/json_fields.h"
#include "ui/widgets/units.h"

template <>
struct nlohmann::adl_serializer<QString> {
  static void to_json(clscope::OrderedJson& json, const QString& text) { json = text.toStdString(); }
  static void from_json(const clscope::Json& json, QString& text) {
    text = QString::fromStdString(json.get<std::string>());
  }
};

namespace clscope {
namespace {

constexpr auto kFormat = "clscope-workspace";
constexpr int kVersion = 1;
constexpr std::uint64_t kLargestFile = 16 << 20;
constexpr std::size_t kMostTables = 256;

// In the order of their enumerations.
constexpr std::array kChartNames{"automatic", "histogram", "bars", "line", "scatter", "density"};
constexpr std::array kViewNames{"chart", "linked", "convergence", "explain", "import"};

// A table as the file has it, with its part of the question.
struct StoredTable {
  std::string name;
  std::vector<std::string> files;
  bool sample = false;
  std::vector<ImportSetting> settings;
  std::vector<std::string> linked;
  std::map<std::string, std::string> bin_widths;
};

void describe_table(JsonFields& fields, StoredTable& table) {
  fields("name", table.name);
  fields("files", table.files);
  fields.sparse("sample", table.sample);
  fields.list("import", table.settings, 0, [](JsonFields& part, ImportSetting& setting) {
    part("name", setting.name);
    part("value", setting.value);
  });
  fields("linked", table.linked);
  fields("bin_widths", table.bin_widths);
}

void describe_workspace(JsonFields& fields, Workspace& workspace, std::vector<StoredTable>& tables) {
  Question& question = workspace.question;
  fields.list("tables", tables, 0, describe_table);
  fields.converted("query", question.query, std::mem_fn(&Query::sql), std::identity());
  fields("bits", question.bits);
  fields("exact", question.exact);
  fields.choice("view", question.view, kViewNames);
  fields.object("chart", [&](JsonFields& chart) {
    chart.choice("kind", question.chart.kind, kChartNames);
    chart("x", question.chart.x);
    chart("y", question.chart.y);
    chart("log", workspace.log_scale);
    chart("title", workspace.chart_title);
  });
  fields("history", workspace.history);
}

StoredTable stored_form(const TableSource& table, const Question& question, const QDir& folder) {
  StoredTable stored{
      .name = table.name, .sample = table.files.empty(), .settings = settings_of(table.options)};
  for (const std::filesystem::path& file : table.files)
    stored.files.push_back(folder.relativeFilePath(QFileInfo(file).filePath()).toStdString());
  if (question.linked.contains(table.name)) stored.linked = question.linked.at(table.name);
  for (const auto& [key, bins] : question.bins) {
    if (key.first == table.name && !bins.width.empty()) stored.bin_widths[key.second] = bins.width;
  }
  return stored;
}

void add_table(Workspace& workspace, const StoredTable& stored, const QDir& folder) {
  if (stored.name.empty()) throw Error("a table has no name");
  if (stored.files.empty() && !stored.sample) throw Error("the table " + stored.name + " has no files");
  TableSource& table = workspace.tables.emplace_back(TableSource{stored.name});
  for (const std::string& file : stored.files) {
    const QString path = QDir::cleanPath(folder.absoluteFilePath(to_qt(file)));
    if (!QFileInfo::exists(path)) throw Error("its data file " + path.toStdString() + " is missing");
    table.files.emplace_back(path.toStdString());
  }
  for (const ImportSetting& setting : stored.settings) apply_setting(table.options, setting);
  workspace.question.linked[stored.name] = stored.linked;
  for (const auto& [column, width] : stored.bin_widths)
    workspace.question.bins[{stored.name, column}].width = width;
}

Workspace workspace_of(const std::string& text, const QDir& folder) {
  require_shallow_json(text);
  const Json json = parse_json(text);
  if (!json.is_object() || json.value("format", "") != kFormat || json.value("version", 0) < 1)
    throw Error("it is not a clscope workspace");
  if (const int version = json.at("version"); version > kVersion) {
    throw Error(
        fmt::format("it has version {}, from a newer clscope; this one reads version {}", version, kVersion));
  }
  Workspace workspace;
  std::vector<StoredTable> tables;
  JsonFields fields(json, kLargestFile);
  describe_workspace(fields, workspace, tables);
  if (tables.size() > kMostTables)
    throw Error(fmt::format("it has more than the limit of {} tables", kMostTables));
  for (const StoredTable& table : tables) add_table(workspace, table, folder);
  workspace.question.bits = std::clamp(workspace.question.bits, 1, kMostBits);
  return workspace;
}

}  // namespace

bool is_workspace(const QString& path, const QByteArray& head) {
  return QFileInfo(path).suffix().compare(kWorkspaceSuffix, Qt::CaseInsensitive) == 0 ||
         (head.startsWith('{') && head.contains(QByteArray("\"format\": \"") + kFormat + '"'));
}

std::string workspace_json(Workspace workspace, const std::filesystem::path& file) {
  std::vector<StoredTable> tables;
  for (const TableSource& table : workspace.tables)
    tables.push_back(stored_form(table, workspace.question, QFileInfo(file).absoluteDir()));
  OrderedJson json{{"format", kFormat}, {"version", kVersion}};
  JsonFields fields(json);
  describe_workspace(fields, workspace, tables);
  return json_text(json);
}

void save_workspace(const Workspace& workspace, const std::filesystem::path& file) {
  for (const TableSource& table : workspace.tables) refuse_to_replace_input(file, table.files);
  replace_file(file, workspace_json(workspace, file));
}

Workspace read_workspace(const std::filesystem::path& file, const Progress& progress) {
  const std::string text = read_file(file, kLargestFile, progress);
  const std::string cannot = "Cannot open the workspace " + file.string() + ": ";
  try {
    return workspace_of(text, QFileInfo(file).absoluteDir());
  } catch (const Error& error) {
    throw Error(cannot + error.what());
  } catch (const Json::exception& error) {
    throw Error(cannot + json_fault(error));
  }
}

}  // namespace clscope
