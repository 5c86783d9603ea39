// What the user may override when a file is read, as values and as named settings.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/table/value.h"

namespace clscope {

enum class FileFormat : std::uint8_t { Delimited, Json, Npy, Raw, Parquet, Arrow };
enum class Encoding : std::uint8_t { Utf8, Utf16Little, Utf16Big, Windows1252 };
enum class DateOrder : std::uint8_t { DayFirst, MonthFirst, YearFirst };

// What becomes of a row with too many or too few cells.
enum class UnevenRows : std::uint8_t {
  Refuse,
  Keep,  // missing cells are NULL, and further cells go to further columns
  Skip,  // with a warning
};

// What is left unset is detected.
struct ImportOptions {
  std::optional<FileFormat> format;
  std::optional<Encoding> encoding;
  std::optional<char> separator;             // a blank stands for runs of blanks
  std::optional<char> quote;                 // 0 for none
  std::optional<char> escape;                // in front of a quote inside quotes; by default the quote itself
  std::optional<std::uint64_t> header_line;  // from 1; 0 for no header
  std::optional<std::uint64_t> data_line;    // the first line of data, from 1
  std::optional<char> decimal_mark;
  std::optional<DateOrder> date_order;
  std::optional<UnevenRows> uneven_rows;
  std::optional<int> first_year;             // of the hundred years that a two-digit year may mean
  std::vector<std::string> null_texts;       // NULL in every column
  std::map<std::string, Type> types;         // by column name
  std::vector<std::string> lenient_columns;  // their cells that do not fit the type are NULL
  std::string element_type;                  // of a raw file, such as "float32" or "int16be"

  bool operator==(const ImportOptions&) const = default;
};

// One option as text. The flag --NAME VALUE, a fix and a saved workspace all use this form.
struct ImportSetting {
  std::string name;
  std::string value;
  bool operator==(const ImportSetting&) const = default;
};

struct ImportSettingHelp {
  std::string_view name;
  std::string_view values;  // "a|b|c" for a choice, else a placeholder in capitals
  std::string_view help;
  bool repeats = false;
};

std::span<const ImportSettingHelp> import_settings_help();

// Throws Error for an unknown name or value. The value "auto" returns a single setting to detection.
void apply_setting(ImportOptions& options, const ImportSetting& setting);

// The settings that give `options` when they are applied in turn.
std::vector<ImportSetting> settings_of(const ImportOptions& options);

// The setting as it is typed in a shell: --separator semicolon.
std::string flag_text(const ImportSetting& setting);

}  // namespace clscope
