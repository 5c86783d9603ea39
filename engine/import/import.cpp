#include "engine/import/import.h"

#include <fmt/format.h>
#include <sys/resource.h>

#include <set>

#include "engine/capture/views/sheets.h"
#include "engine/import/binary/array_columns.h"
#include "engine/import/binary/arrow_columns.h"
#include "engine/import/binary/capture_columns.h"
#include "engine/import/binary/npz_columns.h"
#include "engine/import/cells/typed_columns.h"
#include "engine/import/input/file_kind.h"
#include "engine/import/input/opened_file.h"
#include "engine/import/input/partitions.h"
#include "engine/import/problems.h"
#include "engine/import/text/delimited_source.h"
#include "engine/import/text/json_source.h"
#include "engine/import/text/text_reader.h"
#include "engine/system/memory/free_memory.h"
#include "engine/text/ascii.h"
#include "engine/text/utf8.h"

namespace clscope {
namespace {

constexpr std::uint64_t kLargeFile = 8 << 20;
constexpr std::uint64_t kFirstRows = 1000;

// Every file stays open until the table is whole, and a session's soft limit is often 1,024.
void allow_open_files(std::size_t files) {
  constexpr rlim_t kOthers = 512;
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= 2 * files + kOthers) return;
  limit.rlim_cur = std::min<rlim_t>(2 * files + kOthers, limit.rlim_max);
  setrlimit(RLIMIT_NOFILE, &limit);
}

class Import {
 public:
  Import(ImportOptions options, const Progress& progress)
      : options_(std::move(options)), progress_(progress) {}

  TablePtr run(const std::vector<std::filesystem::path>& paths) {
    if (paths.empty()) refuse("No file was given.");
    paths_ = files_in(paths);
    is_data_set_ = paths_ != paths || paths.size() > 1;
    if (options_.first_rows_only) paths_.resize(1);
    allow_open_files(paths_.size());
    files_.reserve(paths_.size());
    for (const std::filesystem::path& path : paths_) open(path);
    settle_wanted_columns();
    // A file that is cut short meanwhile looks damaged in any number of ways.
    try {
      return read_table();
    } catch (const Error&) {
      for (const InputFile& file : files_) file.require_unchanged();
      throw;
    }
  }

  ImportReport report;

 private:
  // A small file is read whole, for the sake of its warnings.
  void settle_wanted_columns() {
    const std::uint64_t small = formats_.front() == FileFormat::Parquet ? kLargeFile / 32 : kLargeFile;
    if (report.file_bytes <= small && options_.block_bytes == 0) options_.only_columns.reset();
    if (auto& wanted = options_.only_columns) {
      wanted->insert(wanted->end(), options_.lenient_columns.begin(), options_.lenient_columns.end());
      for (const auto& [name, type] : options_.types) wanted->push_back(name);
    }
    for (ImportOptions& options : file_options_) options.only_columns = options_.only_columns;
  }

  TablePtr read_table() {
    const FileFormat format = formats_.front();
    LoadedColumns loaded = format == FileFormat::Capture ? read_capture()
                           : is_text(format)             ? read_text()
                                                         : read_binary(format);
    // A text file or an array that is named alone may lie in a folder such as lr=0.1 by chance.
    if ((is_data_set_ && format != FileFormat::Capture) || format == FileFormat::Parquet ||
        format == FileFormat::Arrow)
      add_partition_columns(loaded, paths_, options_, progress_);
    name_columns(loaded);
    loaded.warnings.insert(loaded.warnings.begin(), opening_warnings_.begin(), opening_warnings_.end());
    report.warnings = std::move(loaded.warnings);
    if (loaded.columns.empty() && loaded.unread_columns.empty()) {
      refuse(fmt::format("{} has no column that can be read.{}", files_[0].name(),
                         report.warnings.empty() ? "" : " " + report.warnings[0].message));
    }
    // An array is mapped whole, where the other readers stop by themselves.
    if (options_.first_rows_only && (format == FileFormat::Npy || format == FileFormat::Raw))
      loaded.rows = std::min(loaded.rows, kFirstRows);
    TablePtr table = encode_table(loaded.rows, loaded.columns, progress_);
    if (!loaded.unread_columns.empty()) {
      auto partial = std::make_shared<Table>(*table);
      partial->unread_columns = std::move(loaded.unread_columns);
      table = std::move(partial);
    }
    // A capture may be read while it grows.
    for (std::size_t i = 0; format != FileFormat::Capture && i < files_.size(); ++i)
      files_[i].require_unchanged();
    if (is_text(format)) warn_of_day_numbers(*table);
    return table;
  }

  // Settles a file's format and encoding. The report is about the first file.
  void open(const std::filesystem::path& path) {
    InputFile& file = files_.emplace_back(path, options_, progress_);
    ImportOptions& options = file_options_.emplace_back(options_);
    ImportReport other;
    ImportReport& found = files_.size() == 1 ? report : other;
    report.file_bytes += file.size();

    const FileFormat format = formats_.emplace_back(settle_format(file, options, found, progress_));
    std::ranges::move(found.warnings, std::back_inserter(opening_warnings_));
    found.warnings.clear();
    if (format != formats_.front() && !(is_text(format) && is_text(formats_.front()))) {
      refuse(fmt::format("{} and {} have different formats, so they cannot be one table.", files_[0].name(),
                         file.name()));
    }
  }

  LoadedColumns read_text() {
    std::vector<CellSource> sources;
    const CellSource* with_header = nullptr;
    sources.reserve(files_.size());
    for (std::size_t i = 0; i < files_.size(); ++i) {
      ImportOptions other;
      const CellSource& source = sources.emplace_back(
          formats_[i] == FileFormat::Json
              ? json_source(files_[i], file_options_[i], i == 0 ? report.detected : other, progress_)
              : delimited_source(files_[i], file_options_[i], i == 0 ? report.detected : other, progress_));
      if (source.columns.empty()) continue;
      if (with_header == nullptr) with_header = &source;
      require_same_columns(required_columns(source), source.name, required_columns(*with_header),
                           with_header->name);
    }
    LoadedColumns loaded = typed_columns(sources, report.detected, progress_);
    if (auto guessed = guessed_encoding(loaded.warnings)) report.detected.encoding = std::move(guessed);
    return loaded;
  }

  // Unnamed columns after the last name are only what a trailing separator leaves.
  static std::vector<std::string> required_columns(const CellSource& source) {
    std::vector<std::string> names = source.columns;
    const bool has_names =
        std::find(source.unnamed.begin(), source.unnamed.end(), false) != source.unnamed.end();
    while (has_names && source.unnamed[names.size() - 1]) names.pop_back();
    return names;
  }

  LoadedColumns read_capture() {
    if (options_.first_rows_only) refuse("A capture can be read only whole.");
    if (files_.size() > 1)
      refuse("Captures cannot be one table, since their ids and times would be mixed up.");
    report.detected.table =
        lower_case(file_options_[0].table.value_or(std::string(capture::kSheetNames.front())));
    return capture_columns(capture::is_capture(paths_.front()) ? paths_.front() : files_[0].reopenable_path(),
                           *report.detected.table, progress_);
  }

  LoadedColumns read_binary(FileFormat format) {
    const bool is_array = format == FileFormat::Npy || format == FileFormat::Raw;
    LoadedColumns loaded = is_array                    ? array_columns(files_, format, options_, progress_)
                           : format == FileFormat::Npz ? npz_columns(files_, options_, progress_)
                                                       : arrow_columns(files_, format, options_, progress_);
    std::vector<std::string> names;
    for (const ColumnSource& column : loaded.columns) names.push_back(column.name);
    for (ColumnSource& column : loaded.columns) {
      ImportOptions options = options_;
      const auto is_this = [&](const std::string& name) { return names_column(name, column.name, names); };
      const auto asked = std::find_if(options.types.begin(), options.types.end(),
                                      [&](const auto& type) { return is_this(type.first); });
      const bool is_lenient =
          std::any_of(options.lenient_columns.begin(), options.lenient_columns.end(), is_this);
      if (options.null_texts.empty() &&
          (asked == options.types.end() ? !is_lenient : asked->second == column.type))
        continue;
      if (asked == options.types.end() && !is_lenient) options.types[column.name] = column.type;
      column = retyped_column(column, loaded.rows, options, loaded.warnings, progress_);
    }
    return loaded;
  }

  // A spreadsheet saves a date as its day number if the cell has lost its format.
  void warn_of_day_numbers(const Table& table) {
    constexpr double kDayOf1954 = 20'000;
    constexpr double kDayOf2064 = 60'000;
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      const Column& column = table.columns[i];
      const std::string name = lower_case(column.name);
      const bool sounds_like_date =
          name.starts_with("date") || name.ends_with("date") || name.ends_with("_at") || name == "day";
      if (!sounds_like_date || column.type > Type::Float || options_.types.contains(column.name) ||
          !(to_double(table.min(i)) > kDayOf1954 && to_double(table.max(i)) < kDayOf2064)) {
        continue;
      }
      report.warnings.push_back(
          {fmt::format("Column {} holds numbers that may be a spreadsheet's dates.", excerpt(column.name)),
           {{"Read them as dates",
             {"type", column.name + (column.type == Type::Integer ? "=date" : "=timestamp")}}}});
    }
  }

  void name_columns(LoadedColumns& loaded) const {
    std::vector<std::string> names;
    std::set<std::string> known;
    for (const ColumnSource& column : loaded.columns) {
      names.push_back(valid_utf8(trimmed(column.name)));
      known.insert(lower_case(column.name));
    }
    make_names_unique(names, loaded.warnings);
    for (std::size_t i = 0; i < names.size(); ++i) loaded.columns[i].name = names[i];

    std::vector<std::string> mentioned = options_.lenient_columns;
    for (const auto& [name, type] : options_.types) mentioned.push_back(name);
    for (const std::string& name : mentioned) {
      if (known.contains(lower_case(name)) || options_.ignores_unknown_columns) continue;
      names.resize(std::min<std::size_t>(names.size(), 30));
      refuse(fmt::format("An import setting names the column {}, which {} does not have. Its columns are {}.",
                         excerpt(name), files_[0].name(), printable(fmt::to_string(fmt::join(names, ", ")))));
    }
  }

  ImportOptions options_;
  const Progress& progress_;
  std::vector<std::filesystem::path> paths_;
  bool is_data_set_ = false;
  std::vector<InputFile> files_;
  std::vector<ImportOptions> file_options_;
  std::vector<FileFormat> formats_;
  std::vector<ImportWarning> opening_warnings_;
};

}  // namespace

ImportedTable import_table(const std::vector<std::filesystem::path>& paths, const ImportOptions& options,
                           const Progress& progress) {
  Import import(options, progress);
  try {
    TablePtr table = import.run(paths);
    if (import.report.file_bytes > kLargeFile) return_free_memory();
    return {std::move(table), std::move(import.report)};
  } catch (const Cancelled&) {
    throw;
  } catch (const ImportError& error) {
    throw ImportError(error.problem(), std::move(import.report));
  } catch (const Error& error) {
    throw ImportError({error.what()}, std::move(import.report));
  } catch (const std::bad_alloc&) {
    throw ImportError({fmt::format("There is not enough memory to load {}.", paths.front().string())});
  }
}

std::string table_name_of(const std::filesystem::path& path) {
  if (path == "-") return "stdin";
  if (!path.has_filename() && path.has_relative_path()) return table_name_of(path.parent_path());
  return (has_compression_suffix(path.string()) || path.extension() == ".zip" ? path.stem() : path)
      .stem()
      .string();
}

std::string data_file_patterns() {
  return fmt::format("{} *.log *.npz *.xlsx *.zip *.tar *.tgz", kPatternsInFolder);
}

std::string ImportReport::summary() const {
  std::vector<std::string> parts;
  for (const auto& [name, value] : settings_of(detected)) {
    if (detected.format == FileFormat::Xlsx && (name == "encoding" || name == "separator")) continue;
    if (name == "format" || name == "encoding" || name == "element-type" || name == "table")
      parts.push_back(value == "delimited" ? "delimited text" : value);
    if (name == "separator") parts.push_back(value == "none" ? "one column" : "separator " + value);
    if (name == "header-line") parts.push_back(value == "0" ? "no header" : "header on line " + value);
    if (name == "decimal" && value == "comma") parts.emplace_back("decimal comma");
    if (name == "date-order") parts.push_back(value + " dates");
  }
  if (!compression.empty()) parts.push_back(compression);
  return fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace clscope
