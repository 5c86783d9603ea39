#include "engine/cache/entry_folder.h"

#include <algorithm>
#include <fstream>

#include "engine/system/files/file_replacement.h"
#include "engine/system/files/ownership.h"
#include "engine/system/files/paths.h"

namespace clscope {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kExtension = ".program";
constexpr std::string_view kMarkExtension = ".storing";
constexpr double kLongestStoreSeconds = 300;

// Another process may remove files meanwhile, so nothing here treats a missing one as an error.
std::vector<std::string> names_in(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator at(folder, error); !error && at != fs::directory_iterator();
       at.increment(error)) {
    names.push_back(at->path().filename().string());
  }
  return names;
}

bool is_entry_name(std::string_view name) {
  return name.ends_with(kExtension) && is_key(name.substr(0, name.size() - kExtension.size()));
}

bool is_mark_name(std::string_view name) {
  return name.ends_with(kMarkExtension) && is_key(name.substr(0, name.size() - kMarkExtension.size()));
}

// A binary is code that the driver will run: only this user's own plain files are read.
bool is_trusted(const fs::path& file) {
  std::error_code ignored;
  return fs::is_regular_file(fs::symlink_status(file, ignored)) && belongs_to_user(file);
}

// Up to `most` bytes from the start. All come from one open file, whatever is renamed over it meanwhile.
std::string read_start(std::ifstream& file, std::uint64_t most) {
  file.clear();
  const std::streamoff size = std::max<std::streamoff>(file.seekg(0, std::ios::end).tellg(), 0);
  std::string bytes(std::min(most, static_cast<std::uint64_t>(size)), '\0');
  file.seekg(0).read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  bytes.resize(static_cast<std::size_t>(file.gcount()));
  return bytes;
}

}  // namespace

fs::path EntryFolder::file_of(const std::string& key) const {
  if (!is_key(key)) throw Error("'" + key + "' is not the key of a cache entry");
  return path_ / (key + std::string(kExtension));
}

std::optional<CacheRecord> EntryFolder::read(const std::string& key) const {
  if (!is_trusted(file_of(key))) return std::nullopt;
  std::ifstream file(file_of(key), std::ios::binary);
  if (!file) return std::nullopt;
  CacheRecord record = decode_record(read_start(file, UINT64_MAX));
  if (key_of(record.summary.identity) != key) throw Error("was altered: it holds another program");
  return record;
}

std::optional<CacheSummary> EntryFolder::read_summary(const std::string& key) const {
  if (!is_trusted(file_of(key))) return std::nullopt;
  std::ifstream file(file_of(key), std::ios::binary);
  try {
    CacheSummary summary = decode_summary(read_start(file, summary_end(read_start(file, kRecordHeadBytes))));
    if (key_of(summary.identity) == key) return summary;
    return std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

void EntryFolder::write(const std::string& key, const CacheRecord& record) const {
  create_private_folder(path_);
  close_to_others(path_);
  const fs::path file = file_of(key);
  std::error_code ignored;
  // A link in the entry's place must be replaced, not followed.
  if (fs::exists(fs::symlink_status(file, ignored)) && !is_trusted(file)) remove(key);
  replace_file(file, encode_record(record), Durable::No);
  fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write, ignored);
  mark_used(key, std::chrono::system_clock::now());
}

std::vector<EntryFile> EntryFolder::files(std::string_view prefix) const {
  std::vector<EntryFile> files;
  for (const std::string& name : names_in(path_)) {
    if (!name.starts_with(prefix) || !is_entry_name(name)) continue;
    std::error_code no_size;
    std::error_code no_time;
    const std::uint64_t bytes = fs::file_size(path_ / name, no_size);
    const fs::file_time_type time = fs::last_write_time(path_ / name, no_time);
    if (no_size || no_time) continue;
    files.push_back(
        {name.substr(0, name.size() - kExtension.size()), bytes, std::chrono::file_clock::to_sys(time)});
  }
  std::ranges::sort(files, std::ranges::greater(), &EntryFile::last_use);
  return files;
}

void EntryFolder::mark_used(const std::string& key, std::chrono::system_clock::time_point when) const {
  std::error_code ignored;
  const fs::file_time_type time = std::chrono::file_clock::from_sys(when);
  if (fs::last_write_time(file_of(key), ignored) < time) fs::last_write_time(file_of(key), time, ignored);
}

std::unique_ptr<StoringMark> EntryFolder::mark(const std::string& key) const {
  try {
    create_private_folder(path_);
  } catch (const Error&) {
    return nullptr;
  }
  auto mark = std::make_unique<StoringMark>(file_of(key).replace_extension(kMarkExtension));
  return mark->stands() ? std::move(mark) : nullptr;
}

bool EntryFolder::is_marked(const std::string& key) const {
  return is_trusted(file_of(key).replace_extension(kMarkExtension));
}

void EntryFolder::await(std::string_view prefix) const {
  for (const std::string& name : names_in(path_)) {
    if (name.starts_with(prefix) && is_mark_name(name)) await_mark(path_ / name, kLongestStoreSeconds);
  }
}

void EntryFolder::remove_marks() const {
  std::error_code ignored;
  for (const std::string& name : names_in(path_)) {
    if (is_mark_name(name)) fs::remove(path_ / name, ignored);
  }
}

bool EntryFolder::remove(const std::string& key) const {
  std::error_code error;
  if (!fs::exists(fs::symlink_status(file_of(key), error))) return false;
  const bool removed = fs::remove(file_of(key), error);
  if (error) throw Error("cannot delete " + file_of(key).string() + ": " + error.message());
  return removed;
}

void EntryFolder::remove_unfinished(std::chrono::seconds age) const {
  for (const std::string& name : names_in(path_)) {
    const std::size_t mark = name.rfind(kPartialFileMark);
    if (!name.starts_with('.') || mark == std::string::npos || !is_entry_name(name.substr(1, mark - 1)))
      continue;
    std::error_code ignored;
    if (age.count() == 0 ||
        fs::last_write_time(path_ / name, ignored) < fs::file_time_type::clock::now() - age) {
      fs::remove(path_ / name, ignored);
    }
  }
}

}  // namespace clscope
