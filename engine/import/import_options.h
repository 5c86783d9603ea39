// What the user may override when a file is read, as values and as named settings.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/table/date_order.h"
#include "engine/table/value.h"

namespace clscope {

enum class FileFormat : std::uint8_t { Delimited, Json, Npy, Raw, Parquet, Arrow, Capture, Npz, Xlsx };

// What becomes of a row with too many or too few cells.
enum class UnevenRows : std::uint8_t {
  Fill,  // missing cells are NULL, with a warning, and further cells are refused
  Refuse,
  Keep,  // missing cells are NULL, and further cells go to further columns
  Skip,  // with a warning
};

// Separators that stand for something other than themselves.
constexpr char kNoSeparator = '\0';
constexpr char kBlanks = ' ';       // any run of blanks
constexpr char kWideBlanks = '\2';  // a tab, or two or more blanks

// What is left unset is detected, or has its default.
struct ImportOptions {
  std::optional<FileFormat> format;
  std::optional<std::string> table;     // of a file that holds several
  std::optional<std::string> encoding;  // a name that ICU knows, in lower case
  std::optional<char> separator;
  std::optional<char> quote;                 // 0 for none
  std::optional<bool> backslash_escapes;     // inside quotes
  std::optional<std::uint64_t> header_line;  // from 1; 0 for no header
  std::optional<std::uint64_t> data_line;    // the first line of data
  std::optional<std::uint64_t> last_line;
  std::optional<char> decimal_mark;
  std::optional<DateOrder> date_order;
  std::optional<std::uint64_t> first_year;  // of the hundred years that a two-digit year may mean
  std::optional<UnevenRows> uneven_rows;
  std::optional<bool> keep_empty_rows;
  std::optional<bool> keep_stray_lines;
  std::optional<bool> keep_totals;
  std::optional<bool> skip_nested;
  std::optional<bool> text_as_written;       // blanks, separate accents and guards against formulas stay
  std::vector<std::string> null_texts;       // NULL in every column
  std::map<std::string, Type> types;         // by column name
  std::vector<std::string> lenient_columns;  // their cells that do not fit the type are NULL
  std::optional<std::string> element_type;   // of a raw file, such as "float32" or "int16be"
  std::optional<std::uint64_t> raw_columns;  // elements in a row of a raw file
  std::optional<std::uint64_t> max_expansion;
  std::optional<std::uint64_t> max_piped;  // MiB

  // Columns that these cannot name may be left unread, where that changes nothing about the others.
  std::optional<std::vector<std::string>> only_columns;
  bool first_rows_only = false;  // for a look at a large file; the whole of it may give other types
  // Of those in `types` and `lenient_columns`, for options that several tables share.
  bool ignores_unknown_columns = false;
  std::size_t block_bytes = 0;  // the text that a thread parses at a time; tests make it small

  bool operator==(const ImportOptions&) const = default;
};

// It errs towards true, for a name that loading or a query may spell in another way.
bool may_be_named(std::string_view column, const std::optional<std::vector<std::string>>& names);

// One option as text. The flag --NAME VALUE, a fix and a saved workspace all use this form.
struct ImportSetting {
  std::string name;
  std::string value;
  bool operator==(const ImportSetting&) const = default;
};

struct ImportSettingHelp {
  std::string_view name;
  std::string_view placeholder;
  std::string_view help;
  std::vector<std::string_view> choices;  // the usual values
  bool repeats = false;
};

std::vector<ImportSettingHelp> import_settings_help();

// Throws Error for an unknown name or value. The value "auto" returns a single setting to detection.
void apply_setting(ImportOptions& options, const ImportSetting& setting);

// The settings that give `options` when they are applied in turn.
std::vector<ImportSetting> settings_of(const ImportOptions& options);

// The setting as it is typed in a shell: --separator semicolon.
std::string flag_text(const ImportSetting& setting);

}  // namespace clscope
