#include "engine/cache/include_scan.h"

#include <deque>
#include <fstream>
#include <set>
#include <sstream>

namespace clscope {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostFiles = 4096;
constexpr std::string_view kBlanks = " \t\r\f\v";
constexpr auto kNowhere = std::string_view::npos;

std::string join_continued_lines(std::string_view text) {
  std::string joined;
  for (std::size_t slash = text.find('\\'); slash != kNowhere; slash = text.find('\\')) {
    const std::size_t next = text.find_first_not_of(kBlanks, slash + 1);
    const bool continues = next != kNowhere && text[next] == '\n';
    joined += text.substr(0, continues ? slash : slash + 1);
    text.remove_prefix(continues ? next + 1 : slash + 1);
  }
  return joined.append(text);
}

// The length of the quoted text that `text` starts with. It ends with its line at the latest.
std::size_t literal_length(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != text[0] && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

std::string without_comments(std::string_view text) {
  std::string code;
  while (!text.empty()) {
    std::size_t length = std::min(text.find_first_of("/\"'", 1), text.size());
    if (text.starts_with("//")) {
      length = std::min(text.find_first_of("\r\n"), text.size());
    } else if (text.starts_with("/*")) {
      length = std::min(text.find("*/", 2), text.size() - 2) + 2;
      code += ' ';
    } else {
      if (text[0] == '"' || text[0] == '\'') length = literal_length(text);
      code += text.substr(0, length);
    }
    text.remove_prefix(length);
  }
  return code;
}

// Blanks separate the words, except between double quotes.
std::vector<std::string> split_options(std::string_view options) {
  std::vector<std::string> words(1);
  bool quoted = false;
  for (const char letter : options) {
    if (letter == '"') {
      quoted = !quoted;
    } else if (quoted || (kBlanks.find(letter) == kNowhere && letter != '\n')) {
      words.back() += letter;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  return words;
}

// The values of options such as "-I x" and "-Ix".
std::vector<std::string> option_values(const std::vector<std::string>& words,
                                       std::initializer_list<std::string_view> flags) {
  std::vector<std::string> values;
  for (std::size_t index = 0; index < words.size(); ++index) {
    for (const std::string_view flag : flags) {
      if (words[index] == flag && index + 1 < words.size()) {
        values.push_back(words[index + 1]);
      } else if (words[index].starts_with(flag)) {
        values.push_back(words[index].substr(flag.size()));
      }
    }
  }
  return values;
}

class Scanner {
 public:
  explicit Scanner(const ProgramSource& source) {
    const std::vector<std::string> words = split_options(source.options);
    if (!source.folder.empty()) folders_.push_back(source.folder);
    for (const std::string& folder : option_values(words, {"-I", "-isystem", "-iquote", "-idirafter"})) {
      folders_.emplace_back(folder);
    }
    folders_.emplace_back(".");  // PoCL and NVIDIA look in the working folder unasked

    scan_.mentions_printf = source.options.find("printf") != kNowhere;
    for (const std::string& name : option_values(words, {"-include", "-imacros"})) look_up(name, {});
    read_directives(source.source, {});
    for (; !waiting_.empty(); waiting_.pop_front()) read_file(waiting_.front());
  }

  IncludeScan result() && { return std::move(scan_); }

 private:
  void read_file(const fs::path& path) {
    std::ostringstream contents;
    contents << std::ifstream(path, std::ios::binary).rdbuf();
    scan_.files.push_back({path.string(), digest(contents.view())});
    read_directives(contents.view(), path.parent_path());
  }

  // Looks at every "include": #include, #include_next and __has_include(...).
  void read_directives(std::string_view text, const fs::path& beside) {
    const std::string code = without_comments(join_continued_lines(text));
    scan_.mentions_printf |= code.find("printf") != kNowhere;
    constexpr std::string_view kWord = "include";
    for (std::size_t at = code.find(kWord); at != kNowhere; at = code.find(kWord, at + 1)) {
      std::string_view before = std::string_view(code).substr(0, at);
      const bool is_test = before.ends_with("__has_");
      before = before.substr(0, before.find_last_not_of(kBlanks) + 1);
      if (!is_test && !before.ends_with('#') && !before.ends_with("%:") && !before.ends_with("?\?="))
        continue;

      std::string_view rest = std::string_view(code).substr(at + kWord.size());
      if (rest.starts_with("_next")) rest.remove_prefix(5);
      rest = rest.substr(0, rest.find('\n'));
      rest.remove_prefix(std::min(rest.find_first_not_of(" \t("), rest.size()));
      scan_.has_directives = true;
      if (rest.starts_with('"') || rest.starts_with('<')) {
        look_up(rest.substr(1, rest.find(rest[0] == '<' ? '>' : '"', 1) - 1), beside);
      } else {
        scan_.complete = false;
        scan_.mentions_printf = true;
      }
    }
  }

  void look_up(std::string_view name, const fs::path& beside) {
    scan_.has_directives = true;
    if (!beside.empty()) consider(beside / name);
    for (const fs::path& folder : folders_) consider(folder / name);
  }

  void consider(const fs::path& candidate) {
    std::error_code error;
    if (!fs::is_regular_file(candidate, error)) return;
    // A linked file's own includes are looked up beside the link, so only the folder is resolved.
    fs::path path = fs::canonical(candidate.parent_path(), error) / candidate.filename();
    if (error || seen_.size() >= kMostFiles) {
      scan_.complete = false;
    } else if (seen_.insert(path).second) {
      waiting_.push_back(std::move(path));
    }
  }

  std::vector<fs::path> folders_;
  std::set<fs::path> seen_;
  std::deque<fs::path> waiting_;
  IncludeScan scan_;
};

}  // namespace

IncludeScan scan_includes(const ProgramSource& source) { return Scanner(source).result(); }

}  // namespace clscope
