#include "engine/devices/report/report_shelf.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <map>

#include "engine/job/error.h"
#include "engine/system/files/file_replacement.h"
#include "engine/system/files/paths.h"

namespace clscope {
namespace {

namespace fs = std::filesystem;

fs::path shelf_folder() { return state_folder() / "imported-devices"; }

}  // namespace

std::string shelf_key(const fs::path& file) {
  const std::string path = fs::absolute(file).lexically_normal();
  return fmt::format("{:016x}/{}", XXH3_64bits(path.data(), path.size()), file.filename().string());
}

void shelve(const std::string& key, const std::vector<ReportedDevice>& devices) {
  const fs::path file = shelf_folder() / key;
  if (std::error_code error; devices.empty()) {
    fs::remove_all(file.parent_path(), error);
    if (error) throw_system_error("cannot remove " + file.string(), error.value());
    return;
  }
  create_private_folder(file.parent_path());
  replace_file(file, report_json({devices}, Identifiers::Keep));
}

std::vector<ShelvedReport> shelved_reports() {
  std::multimap<fs::file_time_type, fs::path> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(shelf_folder(), error); !error && entry != fs::end(entry);
       entry.increment(error)) {
    if (std::error_code ignored; entry.depth() == 1)
      files.emplace(entry->last_write_time(ignored), entry->path());
  }
  std::vector<ShelvedReport> reports;
  for (const auto& [time, file] : files) {
    try {
      reports.push_back({file.lexically_relative(shelf_folder()), load_report(file)});
    } catch (const Error&) {
      continue;
    }
  }
  return reports;
}

}  // namespace clscope
