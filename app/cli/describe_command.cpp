#include <fmt/format.h>

#include "app/cli/commands.h"
#include "app/cli/import_flags.h"
#include "app/cli/json_writer.h"
#include "app/cli/terminal.h"
#include "app/cli/text_table.h"
#include "engine/capture/views/sheets.h"
#include "engine/text/units.h"
#include "engine/text/utf8.h"

namespace clscope::cli {
namespace {

struct DescribeArguments {
  std::vector<std::string> files;
  ImportFlags import;
};

void add_json(JsonWriter& json, const ImportedTable& imported) {
  const Table& table = *imported.table;
  json.field("rows", table.rows).key("columns").begin_array();
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const Column& column = table.columns[i];
    json.begin_object()
        .field("name", column.name)
        .field("type", type_name(column.type))
        .field("nulls", column.nulls);
    json.field("min", table.min(i)).field("max", table.max(i)).field("bits", column.bits());
    if (!column.unit.empty()) json.field("unit", column.unit);
    if (column.type == Type::Decimal) json.field("scale", column.scale);
    if (column.type == Type::Text) json.field("distinct", column.dictionary->size());
    json.end_object();
  }
  json.end_array().field("memory_bytes", table.plane_bytes() + table.dictionary_bytes());
  json.key("detected").begin_object();
  for (const auto& [name, value] : settings_of(imported.report.detected)) json.field(name, value);
  if (!imported.report.compression.empty()) json.field("compression", imported.report.compression);
  json.end_object().key("warnings").begin_array();
  for (const ImportWarning& warning : imported.report.warnings) json.value(warning.text_with_flags());
  json.end_array();
}

std::string short_text(const Value& value) {
  constexpr std::size_t kLongest = 32;
  const std::string text = to_text(value);
  std::size_t size = std::min(text.size(), kLongest);
  while (size > 0 && (text[size] & 0xc0) == 0x80) --size;
  return size < text.size() ? text.substr(0, size) + "…" : text;
}

void print_for_people(const ImportedTable& imported) {
  const Table& table = *imported.table;
  std::vector<std::vector<std::string>> rows;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const Column& column = table.columns[i];
    rows.push_back({column.name,
                    std::string(type_name(column.type)) + (column.unit.empty() ? "" : " in " + column.unit),
                    format_count(column.nulls), short_text(table.min(i)), short_text(table.max(i)),
                    std::to_string(column.bits())});
  }
  print(fmt::format("{}, {}, {} in memory\nRead as {}\n\n", format_count(table.rows, "row"),
                    format_count(table.columns.size(), "column"),
                    format_bytes(table.plane_bytes() + table.dictionary_bytes()),
                    printable(imported.report.summary())));
  print(
      text_table({{"column"}, {"type"}, {"nulls", true}, {"min"}, {"max"}, {"bits", true}}, std::move(rows)));
}

// Of a capture without --table, each one; the JSON's own keys then describe the first.
void describe(const DescribeArguments& arguments, Invocation& call) {
  const std::vector<std::filesystem::path> files(arguments.files.begin(), arguments.files.end());
  ImportOptions options = arguments.import.options();
  const capture::CapturePtr held = !options.table && capture::is_capture(files.front())
                                       ? capture::read_capture(files.front(), call.progress)
                                       : nullptr;
  std::vector<ImportedTable> tables{import_and_warn(files, options, call.progress)};
  for (std::size_t index = 1; held != nullptr && index < capture::kSheetNames.size(); ++index) {
    options.table = capture::kSheetNames[index];
    tables.push_back(import_and_warn(files, options, call.progress));
  }
  if (!call.json) {
    for (const ImportedTable& table : tables) {
      if (held != nullptr)
        print(fmt::format("{}{}: ", &table == tables.data() ? "" : "\n", *table.report.detected.table));
      print_for_people(table);
    }
    return;
  }
  JsonWriter json;
  add_json(json.begin_object(), tables.front());
  if (held != nullptr) {
    json.key("tables").begin_array();
    for (const ImportedTable& table : tables) {
      add_json(json.begin_object().field("name", table.report.detected.table), table);
      json.end_object();
    }
    json.end_array();
  }
  json.end_object().print();
}

}  // namespace

Command describe_command() {
  const auto arguments = std::make_shared<DescribeArguments>();
  Command command{"describe", "Show a file's columns with their types and ranges"};
  command.options = {{"FILE", "", "A data file, or - for standard input; several files load as one table",
                      &arguments->files, true}};
  arguments->import.add_to(command.options);
  command.run = [arguments](Invocation& call) {
    describe(*arguments, call);
    return 0;
  };
  command.details =
      "Reads delimited text, tools' logs, JSON, NumPy .npy and .npz, Excel .xlsx, raw binary, Parquet and "
      "Arrow, "
      "also compressed or in an archive. Whatever was "
      "in doubt is a warning on standard error, with the flag that settles it.\n\n"
      "Examples:\n"
      "  clscope-cli describe trips.csv\n"
      "  clscope-cli describe sales.csv --decimal comma --type zip=text\n"
      "  clscope-cli describe dump.bin --element-type float32";
  return command;
}

}  // namespace clscope::cli
