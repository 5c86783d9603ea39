#include "engine/opencl/line_directives.h"

#include <charconv>
#include <map>

#include "engine/text/ascii.h"

namespace clscope {

std::string with_line_directives(std::string log, std::string_view source) {
  std::map<std::size_t, std::string> names;  // by the line of the directive
  for (std::size_t number = 1; !source.empty(); ++number) {
    std::string_view line = source.substr(0, source.find('\n'));
    source.remove_prefix(std::min(line.size() + 1, source.size()));
    if (take_prefix(line, "#line 1 \"") && take_suffix(line, "\"")) names[number] = line;
  }
  for (std::size_t at = log.find(kNvidiaSourceName); at != std::string::npos;
       at = log.find(kNvidiaSourceName, at + 1)) {
    std::size_t number = 0;
    const char* end =
        std::from_chars(&log[at] + kNvidiaSourceName.size(), log.data() + log.size(), number).ptr;
    const auto after = names.lower_bound(number);
    if (after == names.begin()) continue;
    const auto& [directive, name] = *std::prev(after);
    const std::string place = name + ":" + std::to_string(number - directive);
    log.replace(at, static_cast<std::size_t>(end - &log[at]), place);
    at += place.size() - 1;
  }
  return log;
}

}  // namespace clscope
