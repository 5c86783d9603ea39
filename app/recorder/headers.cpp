#include "app/recorder/headers.h"

#include <algorithm>

#include "app/recorder/small_files.h"
#include "engine/text/ascii.h"

namespace clscope::recorder {
namespace {

constexpr std::size_t kMostHeaders = 1024;
constexpr std::string_view kBlanks = " \t\r\n";

// Blanks separate them, except between double quotes, which are dropped.
std::vector<std::string> words_of(std::string_view options) {
  std::vector<std::string> words(1);
  bool quoted = false;
  for (const char letter : options) {
    if (letter == '"') {
      quoted = !quoted;
    } else if (quoted || kBlanks.find(letter) == kBlanks.npos) {
      words.back() += letter;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  return words;
}

std::string folder_of(const std::string& path) { return path.substr(0, path.rfind('/') + 1); }

class Search {
 public:
  Search(std::string_view options, std::vector<HeaderText>& headers)
      : headers_(headers), folders_(headers.size()) {
    const std::vector<std::string> words = words_of(options);
    for (std::size_t index = 0; index < words.size(); ++index) {
      const std::string& word = words[index];
      const std::string value = word.size() > 2            ? word.substr(2)
                                : index + 1 < words.size() ? words[index + 1]
                                                           : "";
      if (word.starts_with("-I")) include_folders_.push_back(value + '/');
      if (const std::size_t equals = value.find('='); word.starts_with("-D") && equals != value.npos)
        definitions_.emplace_back(value.substr(0, equals), value.substr(equals + 1));
    }
    include_folders_.emplace_back("./");  // PoCL and NVIDIA look there unasked
  }

  void run(std::string_view source) {
    read(source, "", "");
    for (std::size_t index = 0; index < headers_.size(); ++index) {
      const HeaderText header = headers_[index];
      read(header.text, folder_of(header.name), std::string(folders_[index]));
    }
  }

 private:
  void read(std::string_view text, const std::string& named_folder, const std::string& folder) {
    for (std::size_t at = text.find('#'); at != text.npos; at = text.find('#', at + 1)) {
      std::string_view line = trimmed(text.substr(at + 1, text.find('\n', at) - at - 1));
      const std::string_view directive = next_word(line);
      if (directive == "define") {
        const std::string_view name = next_word(line);
        definitions_.emplace_back(name, line.substr(0, line.find_first_of(kBlanks)));
      } else if (directive != "include" && directive != "import") {
        continue;
      } else if (line.starts_with('"') || line.starts_with('<')) {
        look_up(line, named_folder, folder);
      } else {
        for (const auto& [name, value] : definitions_) {
          if (!name.empty() && line.find(name) != line.npos) look_up(value, named_folder, folder);
        }
      }
    }
  }

  static std::string_view next_word(std::string_view& line) {
    const std::string_view word = line.substr(0, line.find_first_of(" \t\"<("));
    line = trimmed(line.substr(word.size()));
    return word;
  }

  void look_up(std::string_view spelled, const std::string& named_folder, const std::string& folder) {
    spelled.remove_prefix(std::min(spelled.find_first_not_of("\\\"<"), spelled.size()));
    const std::string name(spelled.substr(0, spelled.find_first_of("\\\">")));
    if (name.starts_with('/')) {
      take(name, name);
    } else if (folder.empty() || !take(named_folder + name, folder + name)) {
      std::ranges::any_of(include_folders_,
                          [&](const std::string& other) { return take(name, other + name); });
    }
  }

  bool take(const std::string& name, const std::string& path) {
    if (headers_.size() >= kMostHeaders || std::ranges::count(headers_, name, &HeaderText::name) > 0)
      return true;
    std::optional<std::string> text = read_small_file(path);
    if (!text) return false;
    // Headers that include each other through "../" would otherwise get ever longer names.
    if (name.find("../") != name.npos && std::ranges::count(headers_, *text, &HeaderText::text) > 1)
      return true;
    headers_.push_back({name, std::move(*text)});
    folders_.push_back(folder_of(path));
    return true;
  }

  std::vector<HeaderText>& headers_;
  std::vector<std::string> folders_;  // where each header lies; empty for a given one
  std::vector<std::string> include_folders_;
  std::vector<std::pair<std::string, std::string>> definitions_;
};

}  // namespace

void add_included_files(std::string_view source, std::string_view options, std::vector<HeaderText>& headers) {
  Search(options, headers).run(source);
}

}  // namespace clscope::recorder
