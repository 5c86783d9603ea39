#include "engine/cache/build_identity.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <filesystem>

namespace clscope {
namespace {

constexpr std::size_t kPrefixDigits = 8;
constexpr std::size_t kDigestDigits = 32;

std::string changed_include(const std::vector<IncludedFile>& now, const std::vector<IncludedFile>& before) {
  const auto [file, old_file] = std::ranges::mismatch(now, before);
  const std::filesystem::path path = file != now.end() ? file->path : old_file->path;
  return "the include " + path.filename().string();
}

std::vector<std::string> differences(const BuildIdentity& now, const BuildIdentity& before) {
  std::vector<std::string> changed;
  if (now.source_digest != before.source_digest) changed.emplace_back("the source");
  if (now.includes != before.includes) changed.push_back(changed_include(now.includes, before.includes));
  if (now.options != before.options) changed.emplace_back("the options");
  if (now.precision != before.precision) changed.emplace_back("the precision");
  if (now.device != before.device) {
    changed.emplace_back("the device");
  } else if (now.driver != before.driver) {
    changed.emplace_back("the driver");
  }
  return changed;
}

}  // namespace

std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string routine_prefix(std::string_view routine) { return digest(routine).substr(0, kPrefixDigits); }

std::string key_of(const BuildIdentity& identity) {
  std::string all;
  const auto add = [&](const std::string& field) { all += fmt::format("{}:{}", field.size(), field); };
  for (const std::string* field : {&identity.routine, &identity.precision, &identity.device, &identity.driver,
                                   &identity.options, &identity.source_digest}) {
    add(*field);
  }
  for (const IncludedFile& file : identity.includes) {
    add(file.path);
    add(file.digest);
  }
  return routine_prefix(identity.routine) + "-" + digest(all);
}

bool is_key(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  return text.size() == kPrefixDigits + 1 + kDigestDigits &&
         text.find_first_not_of(kDigits) == kPrefixDigits && text[kPrefixDigits] == '-' &&
         text.find_last_not_of(kDigits) == kPrefixDigits;
}

std::string reason_for_miss(const BuildIdentity& wanted, const std::vector<BuildIdentity>& earlier) {
  std::vector<std::string> fewest;
  for (const BuildIdentity& before : earlier) {
    if (before.routine != wanted.routine) continue;
    std::vector<std::string> changed = differences(wanted, before);
    if (changed.empty()) return "the driver gives no binary to keep";
    if (fewest.empty() || changed.size() < fewest.size()) fewest = std::move(changed);
  }
  if (fewest.empty()) return "the cache held no build of this routine";
  std::string text = fewest.front();
  for (std::size_t index = 1; index < fewest.size(); ++index) {
    text += (index + 1 == fewest.size() ? " and " : ", ") + fewest[index];
  }
  return text + " changed";
}

}  // namespace clscope
