#include "engine/import/import_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <functional>

#include "engine/import/binary/element_type.h"
#include "engine/import/limits.h"
#include "engine/job/error.h"
#include "engine/text/ascii.h"

namespace clscope {
namespace {

using Texts = std::vector<std::string>;

struct Definition {
  ImportSettingHelp help;
  std::function<bool(ImportOptions&, const std::string&)> apply;  // false for a bad value
  std::function<Texts(const ImportOptions&)> values;
};

template <class T>
using OptionField = std::optional<T> ImportOptions::*;

template <class T, class Parse, class Spell>
Definition single(ImportSettingHelp help, OptionField<T> field, Parse parse, Spell spell) {
  return {std::move(help),
          [=](ImportOptions& options, const std::string& text) {
            const std::optional<T> value = parse(text);
            if (!value && text != "auto") return false;
            options.*field = text == "auto" ? std::nullopt : value;
            return true;
          },
          [=](const ImportOptions& options) {
            return options.*field ? Texts{spell(*(options.*field))} : Texts{};
          }};
}

// `values` are those of help.choices. With `any_mark`, a punctuation character stands for itself.
template <class T>
Definition choice(const ImportSettingHelp& help, OptionField<T> field, const std::vector<T>& values,
                  bool any_mark = false) {
  const auto parse = [=](const std::string& text) -> std::optional<T> {
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (equals_ignoring_case(text, help.choices[i])) return values[i];
    }
    if constexpr (std::is_same_v<T, char>) {
      const char mark = text == "\\t" ? '\t' : text.size() == 1 ? text[0] : '\n';
      if (std::find(values.begin(), values.end(), mark) != values.end()) return mark;
      if (any_mark && mark > 0 && mark != '\n' && mark != '\r' && mark != '"' && !is_digit(mark)) return mark;
    }
    return std::nullopt;
  };
  const auto spell = [=](T value) {
    const std::size_t index = std::find(values.begin(), values.end(), value) - values.begin();
    return index < values.size() ? std::string(help.choices[index])
                                 : std::string(1, static_cast<char>(value));
  };
  return single(help, field, parse, spell);
}

Definition number(ImportSettingHelp help, OptionField<std::uint64_t> field, std::uint64_t least,
                  std::uint64_t most) {
  const auto parse = [=](const std::string& text) -> std::optional<std::uint64_t> {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    const bool is_number = error == std::errc{} && end == text.data() + text.size();
    if ((!is_number && text != "none") || value < least || value > most) return std::nullopt;
    return value;
  };
  return single(std::move(help), field, parse, [](std::uint64_t value) { return std::to_string(value); });
}

Definition word(ImportSettingHelp help, OptionField<std::string> field, bool (*valid)(std::string_view)) {
  const auto parse = [=](const std::string& text) {
    return valid(lower_case(text)) ? std::optional(lower_case(text)) : std::nullopt;
  };
  return single(std::move(help), field, parse, [](const std::string& text) { return text; });
}

Definition list(ImportSettingHelp help, Texts ImportOptions::*field) {
  help.repeats = true;
  return {std::move(help),
          [=](ImportOptions& options, const std::string& text) {
            Texts& texts = options.*field;
            if (std::find(texts.begin(), texts.end(), text) == texts.end()) texts.push_back(text);
            return true;
          },
          [=](const ImportOptions& options) { return options.*field; }};
}

Definition column_types() {
  ImportSettingHelp help{"type", "COLUMN=TYPE", "Read a column as this type", {}, true};
  for (int type = 0; type <= static_cast<int>(Type::Text); ++type) {
    help.choices.push_back(type_name(static_cast<Type>(type)));
  }
  return {help,
          [names = help.choices](ImportOptions& options, const std::string& text) {
            const std::size_t equals = text.rfind('=');
            if (equals == std::string::npos) return false;
            const std::string type = lower_case(text.substr(equals + 1));
            const auto found = std::find(names.begin(), names.end(), type);
            if (type == "auto") options.types.erase(text.substr(0, equals));
            if (found == names.end()) return type == "auto";
            options.types[text.substr(0, equals)] = static_cast<Type>(found - names.begin());
            return true;
          },
          [](const ImportOptions& options) {
            Texts texts;
            for (const auto& [name, type] : options.types)
              texts.push_back(fmt::format("{}={}", name, type_name(type)));
            return texts;
          }};
}

const std::vector<Definition>& definitions() {
  using Options = ImportOptions;
  constexpr std::uint64_t kAny = std::uint64_t{1} << 62;
  static const std::vector<Definition> all{
      choice({"format",
              "NAME",
              "The file's format",
              {"delimited", "json", "npy", "raw", "parquet", "arrow", "capture", "npz", "xlsx"}},
             &Options::format,
             {FileFormat::Delimited, FileFormat::Json, FileFormat::Npy, FileFormat::Raw, FileFormat::Parquet,
              FileFormat::Arrow, FileFormat::Capture, FileFormat::Npz, FileFormat::Xlsx}),
      single(
          {"table", "NAME",
           "Which table of a capture, sheet of a workbook, array, key of JSON or file of an archive"},
          &Options::table,
          [](const std::string& name) { return name.empty() ? std::nullopt : std::optional(name); },
          [](const std::string& name) { return name; }),
      word({"encoding",
            "NAME",
            "The text's encoding, by any name that ICU knows",
            {"utf-8", "utf-16le", "utf-16be", "windows-1252", "windows-1250", "windows-1251", "shift_jis",
             "gb18030"}},
           &Options::encoding,
           [](std::string_view name) { return !name.empty() && name.find('/') == name.npos; }),
      choice({"separator",
              "CHAR",
              "The character between cells",
              {"comma", "semicolon", "tab", "bar", "blanks", "wide-blanks", "none"}},
             &Options::separator, {',', ';', '\t', '|', kBlanks, kWideBlanks, kNoSeparator}, true),
      choice({"quote", "KIND", "The quotes around a cell", {"double", "single", "none"}}, &Options::quote,
             {'"', '\'', '\0'}),
      choice({"escape", "KIND", "How a quote is written inside quotes", {"doubled", "backslash"}},
             &Options::backslash_escapes, {false, true}),
      number({"header-line", "N", "The line with the column names; 0 for none"}, &Options::header_line, 0,
             kAny),
      number({"data-line", "N", "The first line of data"}, &Options::data_line, 1, kAny),
      number({"last-line", "N", "The last line of data"}, &Options::last_line, 1, kAny),
      choice({"decimal", "MARK", "The decimal mark", {"point", "comma"}}, &Options::decimal_mark, {'.', ','}),
      choice({"date-order",
              "ORDER",
              "How to read a date such as 01/02/03",
              {"day-first", "month-first", "year-first"}},
             &Options::date_order, {DateOrder::DayFirst, DateOrder::MonthFirst, DateOrder::YearFirst}),
      number({"first-year", "YEAR", "The earliest year that two digits can mean; by default 1969"},
             &Options::first_year, 1, 9900),
      choice({"uneven-rows",
              "RULE",
              "What to do with a row that has too many or too few cells",
              {"fill", "refuse", "keep", "skip"}},
             &Options::uneven_rows,
             {UnevenRows::Fill, UnevenRows::Refuse, UnevenRows::Keep, UnevenRows::Skip}),
      choice(
          {"empty-rows", "RULE", "Whether an empty row is left out or is a row of NULLs", {"skip", "keep"}},
          &Options::keep_empty_rows, {false, true}),
      choice({"stray-lines",
              "RULE",
              "Whether repeated headers, rules, comments and messages between rows are left out",
              {"skip", "keep"}},
             &Options::keep_stray_lines, {false, true}),
      choice(
          {"nested", "RULE", "Whether the fields of an object in JSON become columns", {"columns", "skip"}},
          &Options::skip_nested, {false, true}),
      choice({"totals", "RULE", "Whether a labelled row that sums up others is left out", {"skip", "keep"}},
             &Options::keep_totals, {false, true}),
      choice({"text",
              "RULE",
              "Whether blanks around a cell are cut and separate accents composed",
              {"tidy", "as-written"}},
             &Options::text_as_written, {false, true}),
      list({"null", "TEXT", "Read this text as NULL in every column"}, &Options::null_texts),
      column_types(),
      list({"lenient", "COLUMN", "Read the column's cells that do not fit its type as NULL"},
           &Options::lenient_columns),
      word({"element-type",
            "TYPE",
            "Read the file as raw binary of this type; add be for big-endian",
            {"int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64", "float16", "float32",
             "float64"}},
           &Options::element_type,
           [](std::string_view name) { return element_type_named(name).has_value(); }),
      number({"raw-columns", "N", "The elements in one row of a raw file"}, &Options::raw_columns, 1,
             kMaxColumns),
      number({"max-expansion", "N",
              "How many times its size a large compressed file may become; by default 500"},
             &Options::max_expansion, 1, kAny),
      number({"max-piped", "MIB", "How many MiB a pipe or standard input may give; by default 2048"},
             &Options::max_piped, 1, kAny >> 20),
  };
  return all;
}

}  // namespace

bool may_be_named(std::string_view column, const std::optional<std::vector<std::string>>& names) {
  const bool is_plain = !column.empty() && trimmed(column) == column &&
                        std::ranges::all_of(column, [](char c) { return c >= ' ' && c <= '~'; });
  return !names || !is_plain || std::ranges::any_of(*names, [&](const std::string& name) {
    return equals_ignoring_case(name, column);
  });
}

std::vector<ImportSettingHelp> import_settings_help() {
  std::vector<ImportSettingHelp> helps;
  for (const Definition& definition : definitions()) helps.push_back(definition.help);
  return helps;
}

void apply_setting(ImportOptions& options, const ImportSetting& setting) {
  for (const auto& [help, apply, values] : definitions()) {
    if (help.name != setting.name) continue;
    if (apply(options, setting.value)) return;
    std::string message = fmt::format("--{} {} cannot be \"{}\"", help.name, help.placeholder, setting.value);
    if (!help.choices.empty()) message += fmt::format("; the choices are {}", fmt::join(help.choices, ", "));
    throw Error(message);
  }
  throw Error(fmt::format("there is no import setting \"{}\"", setting.name));
}

std::vector<ImportSetting> settings_of(const ImportOptions& options) {
  std::vector<ImportSetting> settings;
  for (const Definition& definition : definitions()) {
    for (std::string& value : definition.values(options)) {
      settings.push_back({std::string(definition.help.name), std::move(value)});
    }
  }
  return settings;
}

std::string flag_text(const ImportSetting& setting) {
  const auto is_safe = [](char c) {
    return is_letter(c) || is_digit(c) || c == '_' || c == '-' || c == '=' || c == '.';
  };
  if (!setting.value.empty() && setting.value != "." &&
      std::all_of(setting.value.begin(), setting.value.end(), is_safe)) {
    return fmt::format("--{} {}", setting.name, setting.value);
  }
  std::string quoted;
  for (const char c : setting.value) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return fmt::format("--{} '{}'", setting.name, quoted);
}

}  // namespace clscope
