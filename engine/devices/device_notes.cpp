#include "engine/devices/device_notes.h"

#include <fmt/format.h>
#include <xxhash.h>

#include "engine/job/error.h"
#include "engine/system/files/file_replacement.h"
#include "engine/system/files/mapped_file.h"
#include "engine/system/files/paths.h"

namespace clscope {
namespace {

constexpr std::string_view kFirstLine = "clscope device note 1\n";

std::filesystem::path note_file(std::string_view topic, std::string_view key) {
  return cache_folder() / "devices" / fmt::format("{}-{:016x}", topic, XXH3_64bits(key.data(), key.size()));
}

// Without a usable cache folder, things are merely found out again.
template <class Action>
bool attempt(Action action) {
  try {
    action();
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

std::optional<std::string> read_note(std::string_view topic, std::string_view key) {
  std::string text;
  if (!attempt([&] { text = read_file(note_file(topic, key)); })) return std::nullopt;
  if (!text.starts_with(kFirstLine) || text.size() == kFirstLine.size() || !text.ends_with('\n'))
    return std::nullopt;
  return text.substr(kFirstLine.size(), text.size() - kFirstLine.size() - 1);
}

void write_note(std::string_view topic, std::string_view key, std::string_view text) {
  attempt([&] {
    const std::filesystem::path file = note_file(topic, key);
    create_private_folder(cache_folder());
    create_private_folder(file.parent_path());
    replace_file(file, fmt::format("{}{}\n", kFirstLine, text), Durable::No);
  });
}

void erase_note(std::string_view topic, std::string_view key) {
  std::error_code ignored;
  attempt([&] { std::filesystem::remove(note_file(topic, key), ignored); });
}

}  // namespace clscope
