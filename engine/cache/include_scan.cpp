#include "engine/cache/include_scan.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <climits>
#include <deque>
#include <optional>
#include <set>
#include <utility>

#include "engine/cache/macro_table.h"
#include "engine/job/error.h"
#include "engine/opencl/build_options.h"
#include "engine/system/files/limited_read.h"
#include "engine/text/ascii.h"

namespace clscope {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostFiles = 4096;
constexpr std::size_t kMostNamedByMacro = 256;
constexpr std::uint64_t kLongestHeader = 64 << 20;
constexpr std::string_view kBlanks = " \t\r\f\v";
constexpr std::array<std::string_view, 14> kDirectivesWithoutFiles{
    "define",   "undef", "if",    "ifdef",  "ifndef", "elif",    "elifdef",
    "elifndef", "else",  "endif", "pragma", "error",  "warning", "line"};
// Trigraphs and raw strings change where lines and comments end; the rest bring in a file or the time.
constexpr std::array<std::string_view, 9> kUnfollowed{
    "?\?=", "?\?/", "R\"", "incbin", ".include", "clang module", "__DATE__", "__TIME__", "__TIMESTAMP__"};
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

std::string_view leading_word(std::string_view text) {
  const auto* end = std::ranges::find_if(text, [](char c) { return !is_letter(c) && c != '_'; });
  return {text.begin(), end};
}

// The name in "name" or <name>, after any blanks and an opening bracket.
std::optional<std::string_view> header_name(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t("), text.size()));
  if (!text.starts_with('"') && !text.starts_with('<')) return std::nullopt;
  const std::size_t end = text.find_first_of(text[0] == '<' ? ">\n" : "\"\n", 1);
  if (end == kNowhere || text[end] == '\n') return std::nullopt;
  return text.substr(1, end - 1);
}

// A file, and its name as a single folder of all the headers would have it.
struct Header {
  fs::path path;
  fs::path name;
  auto operator<=>(const Header&) const = default;
};

class Scanner {
 public:
  explicit Scanner(const ProgramSource& source) {
    const std::string options = source.options + options_of_environment();
    if (!source.folder.empty()) folders_.push_back(source.folder);
    for (const std::string& folder : option_values(options, {"-I", "-isystem", "-iquote", "-idirafter"}))
      folders_.emplace_back(folder);
    folders_.emplace_back(".");  // PoCL and NVIDIA look in the working folder unasked

    for (const std::string& word : unusual_options(options)) {
      if (!is_one_of(word, {"-include", "-imacros", "-isystem", "-iquote", "-idirafter"}))
        give_up("the option " + word + " may bring in a file");
    }
    for (const std::string& name : option_values(options, {"-include", "-imacros"})) require(name, {});
    for (std::string macro : option_values(options, {"-D"})) {
      if (const std::size_t equals = macro.find('='); equals != kNowhere) macro[equals] = ' ';
      macros_.define(macro);
    }
    read_words(options, {});
    read_text(source.source, {});
    do {
      for (; !waiting_.empty(); waiting_.pop_front()) read_file(waiting_.front());
      look_up_macros();
    } while (!waiting_.empty());
  }

  IncludeScan scan;
  std::map<std::string, std::string> headers;

 private:
  void give_up(const std::string& reason) {
    scan.has_directives = scan.mentions_printf = true;
    if (scan.complete()) scan.unknown = reason;
  }

  void read_file(const Header& header) {
    try {
      std::string text = read_limited(header.path, kLongestHeader, "an included file");
      if (std::ranges::count(scan.files, header.path.string(), &IncludedFile::path) == 0)
        scan.files.push_back({header.path.string(), digest(text)});
      read_text(text, header);
      headers.emplace(header.name, std::move(text));
    } catch (const Error& error) {
      give_up(error.what());
      if (access(header.path.c_str(), R_OK) == 0) scan.unreadable = error.what();
    }
  }

  void read_text(std::string_view text, const Header& within) {
    take_prefix(text, "\xef\xbb\xbf");
    const std::string code = without_comments(join_continued_lines(text));
    if (text.find("?\?/") != kNowhere) give_up("the source has a trigraph");
    read_words(code, within);
    for (std::size_t start = 0, end = 0; start < code.size(); start = end + 1) {
      end = std::min(code.find_first_of("\r\n", start), code.size());
      std::string_view line = std::string_view(code).substr(start, end - start);
      const std::size_t sign = std::min(line.find('#'), line.find("%:"));
      // Only what cannot be code stands before a directive, and a compiler skips more than blanks there.
      if (sign == kNowhere || std::ranges::any_of(line.substr(0, sign), [](char c) { return c > ' '; }))
        continue;
      line.remove_prefix(sign + (line[sign] == '#' ? 1 : 2));
      read_directive(line.substr(std::min(line.find_first_not_of(kBlanks), line.size())), within);
    }
  }

  void read_directive(std::string_view line, const Header& within) {
    const std::string_view word = leading_word(line);
    if (word == "define") macros_.define(line.substr(word.size()));
    if (line.empty() || is_digit(line[0]) || std::ranges::count(kDirectivesWithoutFiles, word) > 0) return;
    const auto name = header_name(line.substr(word.size()));
    if (word != "include" && word != "include_next" && word != "import") {
      give_up("the directive #" + std::string(word) + " may bring in a file");
    } else if (name) {
      require(*name, within);
    } else {
      give_up("an included file is not named plainly");
      if (named_by_macro_.size() < kMostNamedByMacro)
        named_by_macro_.emplace(line.substr(word.size()), within);
    }
  }

  // A guess, which is not enough for the cache. It keeps outputs off those files, and lets a launch carry
  // them.
  void look_up_macros() {
    for (const auto& [text, within] : named_by_macro_) {
      for (const std::string& expansion : macros_.expansions(text)) {
        if (const auto name = header_name(expansion)) look_up(*name, within);
      }
      // Drivers differ over the quotes in an option, so every quoted name is tried too.
      for (const std::string& name : std::exchange(quoted_names_, {})) look_up(name, within);
    }
  }

  void read_words(std::string_view code, const Header& within) {
    scan.mentions_printf |= code.find("printf") != kNowhere;
    for (const std::string_view word : kUnfollowed) {
      for (std::size_t at = code.find(word); at != kNowhere; at = code.find(word, at + 1)) {
        const bool is_raw_string = (at == 0 || code[at - 1] != '"') && code.substr(at + 2, 1) == "(";
        if (word != "R\"" || is_raw_string) give_up("the source has " + std::string(word));
      }
    }
    for (std::size_t at = code.find("__has_"); at != kNowhere; at = code.find("__has_", at + 1)) {
      const std::string_view word = leading_word(code.substr(at));
      if (!word.starts_with("__has_include") && word != "__has_embed" && word != "__has_") continue;
      if (const auto name = header_name(code.substr(at + word.size()))) {
        look_up(*name, within);
      } else {
        give_up("a file that is tested for is not named plainly");
      }
    }
    for (std::size_t at = code.find('"'); at != kNowhere && quoted_names_.size() < kMostFiles;
         at = code.find('"', at + 1)) {
      const auto name = header_name(code.substr(at, PATH_MAX));
      if (name) quoted_names_.emplace(name->substr(0, name->find('\\')));
    }
  }

  // If the build succeeds all the same, the compiler may have looked where this scan does not.
  void require(std::string_view name, const Header& within) {
    if (!look_up(name, within)) give_up("the include " + std::string(name) + " is in none of the folders");
  }

  bool look_up(std::string_view name, const Header& within) {
    scan.has_directives = true;
    bool found =
        !within.path.empty() && consider(within.path.parent_path() / name, within.name.parent_path() / name);
    for (const fs::path& folder : folders_) found = consider(folder / name, name) || found;
    return found;
  }

  bool consider(const fs::path& candidate, const fs::path& name) {
    std::error_code error;
    const fs::file_status status = fs::status(candidate, error);
    if (!fs::exists(status) || fs::is_directory(status)) return false;
    // A linked file's own includes are looked up beside the link, so only the folder is resolved.
    Header header{fs::canonical(candidate.parent_path(), error) / candidate.filename(),
                  name.lexically_normal()};
    if (!fs::is_regular_file(status)) {
      scan.unreadable = "the include " + candidate.string() + " is a device or a pipe, not a file";
    } else if (error || seen_.size() >= kMostFiles) {
      give_up("there are too many included files");
    } else if (++names_of_[header.path] <= kMostNames && seen_.insert(header).second) {
      waiting_.push_back(std::move(header));
    }
    return true;
  }

  static constexpr int kMostNames = 64;  // of one file, which may include itself by ever longer ones
  std::vector<fs::path> folders_;
  std::set<Header> seen_;
  std::map<fs::path, int> names_of_;
  std::deque<Header> waiting_;
  std::set<std::string> quoted_names_;
  MacroTable macros_;
  std::set<std::pair<std::string, Header>> named_by_macro_;  // what follows #include, and where
};

}  // namespace

IncludeScan scan_includes(const ProgramSource& source) { return Scanner(source).scan; }

std::string with_build_mark(const std::string& options, const IncludeScan& scan) {
  if (!scan.has_directives) return options;
  std::string state;
  for (const IncludedFile& file : scan.files) state += file.path + file.digest;
  if (!scan.complete()) state += std::to_string(std::chrono::system_clock::now().time_since_epoch().count());
  return "-DCLSCOPE_BUILD_" + digest(state) + " " + options;
}

std::map<std::string, std::string> included_headers(const ProgramSource& source) {
  return Scanner(source).headers;
}

}  // namespace clscope
