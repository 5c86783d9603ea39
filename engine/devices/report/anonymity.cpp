// Takes out of a report what singles out a machine or its user.
#include <algorithm>
#include <cctype>

#include "engine/devices/properties/spelling.h"
#include "engine/devices/report/formats.h"
#include "engine/system/process/environment.h"

namespace clscope {
namespace {

bool is_identifier(const Property& property) {
  const auto has = [&](std::string_view part) {
    return spelling::contains_ignoring_case(property.name, part);
  };
  return has("UUID") || has("SERIAL") || (has("LUID") && !has("VALID"));
}

// A UUID in full, or any start of one after GPU- or MIG-, as the drivers' variables take it.
std::size_t uuid_length(std::string_view text, std::string_view before) {
  constexpr std::string_view kShape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  constexpr std::string_view kDigits = "0123456789abcdefABCDEF-";
  if (before.ends_with("GPU-") || before.ends_with("MIG-")) {
    const std::size_t length = std::min(text.find_first_not_of(kDigits), text.size());
    return length < text.size() && std::isalnum(static_cast<unsigned char>(text[length])) != 0 ? 0 : length;
  }
  const auto fits = [](char c, char shape) {
    return shape == '-' ? c == '-' : std::isxdigit(static_cast<unsigned char>(c)) != 0;
  };
  return std::ranges::equal(text.substr(0, kShape.size()), kShape, fits) ? kShape.size() : 0;
}

// The length of the user's home folder, or of anyone's, at the start of `text`.
std::size_t home_length(std::string_view text, std::string_view home) {
  const auto ends_name = [&](std::size_t at) {
    return at == text.size() || std::isalnum(static_cast<unsigned char>(text[at])) == 0;
  };
  if (home.size() > 1 && text.starts_with(home) && ends_name(home.size())) return home.size();
  for (const std::string_view homes : {"/home/", "/var/home/", "/root/"}) {
    if (text.starts_with(homes)) return homes.size();
  }
  return 0;
}

// A blank is part of a path that is quoted, or that goes on with a further folder.
std::size_t path_end(std::string_view text, std::size_t at, bool quoted) {
  constexpr std::string_view kEnds = "\":;,\n";
  for (;; ++at) {
    at = std::min(text.find_first_of(" \":;,\n", at), text.size());
    if (at == text.size() || text[at] != ' ') return at;
    constexpr std::size_t kLongestName = 255;
    const std::string_view rest = text.substr(at + 1, kLongestName);
    const std::size_t slash = rest.find('/');
    const bool goes_on = slash < rest.find_first_of(kEnds) && slash > 0 && rest[slash - 1] != ' ';
    if (!quoted && !goes_on) return at;
  }
}

// A driver's own name says what is wrong; the folders above it say what its user is working on.
std::string stand_in_for(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/'));
  const bool is_driver =
      name.find(".so") != std::string_view::npos || name.find(".icd") != std::string_view::npos;
  return "~/..." + std::string(is_driver ? name : "");
}

void hide_identifiers(std::string& text, std::string_view home) {
  std::string shown;
  for (std::string_view rest = text; !rest.empty();) {
    std::size_t length = uuid_length(rest, shown);
    if (length > 0) {
      shown += "(hidden)";
    } else if (length = home_length(rest, home); length > 0) {
      length = path_end(rest, length, shown.ends_with('"'));
      shown += stand_in_for(rest.substr(0, length));
    } else {
      shown += rest[length++];
    }
    rest.remove_prefix(length);
  }
  text = std::move(shown);
}

}  // namespace

DeviceReport as_shared(DeviceReport report, Identifiers identifiers) {
  if (identifiers == Identifiers::Keep) return report;
  std::string home = environment_variable("HOME").value_or("");
  if (!home.starts_with('/')) home.clear();
  while (home.ends_with('/')) home.pop_back();
  for (Problem& problem : report.problems) {
    for (std::string* text : {&problem.driver, &problem.message, &problem.fix}) hide_identifiers(*text, home);
  }
  for (ReportedDevice& device : report.devices) {
    std::erase_if(device.info.properties, is_identifier);
    hide_identifiers(device.info.address.library, home);
    for (Property& property : device.info.properties) hide_identifiers(property.value, home);
    for (std::string* text : {&device.info.name, &device.info.platform, &device.info.unusable})
      hide_identifiers(*text, home);
  }
  return report;
}

}  // namespace clscope
