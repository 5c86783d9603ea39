// Reads data files into a table, and says what was detected and what was in doubt.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/import/import_options.h"
#include "engine/job/progress.h"
#include "engine/table/table.h"

namespace clscope {

// A setting that answers a warning or an error: apply it, then import again.
struct ImportFix {
  std::string label;  // "Read them as NULL"
  ImportSetting setting;
};

struct ImportWarning {
  std::string message;
  std::vector<ImportFix> fixes;

  // The message, then each fix with its flag.
  std::string text_with_flags() const;
};

struct ImportReport {
  ImportOptions detected;   // how the first file was read; only what applies to its format is set
  std::string compression;  // such as "gzip" or "zip"; or empty
  std::uint64_t file_bytes = 0;
  std::vector<std::string> first_lines;  // of a text file, as UTF-8 and cut short
  std::vector<ImportWarning> warnings;

  // "delimited text, utf-8, separator semicolon, header on line 2"
  std::string summary() const;
};

// A refused file. what() names the fixes as flags; problem() has them apart, for buttons.
class ImportError : public Error {
 public:
  explicit ImportError(ImportWarning problem, ImportReport report = {});
  const ImportWarning& problem() const { return details_->problem; }
  const ImportReport& report() const { return details_->report; }  // as far as it was known

 private:
  struct Details {
    ImportWarning problem;
    ImportReport report;
  };
  std::shared_ptr<const Details> details_;
};

struct ImportedTable {
  TablePtr table;
  ImportReport report;
};

// Reads files with the same columns as one table, on all cores. The path "-" is standard input, and a folder
// stands for the files under it. Throws ImportError or Cancelled. Any number of imports may run at once.
ImportedTable import_table(const std::vector<std::filesystem::path>& paths, const ImportOptions& options = {},
                           const Progress& progress = {});

// The file's stem, without a compression suffix: "trips" for trips.csv.gz, "stdin" for "-".
std::string table_name_of(const std::filesystem::path& path);

// The patterns of data files, for a file dialog: "*.csv *.tsv ...".
std::string data_file_patterns();

}  // namespace clscope
