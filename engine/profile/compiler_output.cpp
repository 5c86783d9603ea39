#include "engine/profile/compiler_output.h"

#include <algorithm>

#include "engine/text/pieces.h"

namespace clscope {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

std::optional<std::uint64_t> number_before(std::string_view text, std::string_view words) {
  const std::size_t end = text.find(words);
  if (end == kNowhere) return std::nullopt;
  text = text.substr(0, end);
  return whole_number(text.substr(text.find_last_not_of("0123456789") + 1));
}

std::string without_tabs(std::string_view line) {
  std::string text;
  for (const char c : line) {
    if (c != '\t') text += c;
    if (c == '\t') text.append(2 - text.size() % 2, ' ');
  }
  return text;
}

std::vector<std::string_view> words_of(std::string_view line) {
  std::vector<std::string_view> words = split_at(line, " \t,");
  std::erase(words, "");
  return words;
}

}  // namespace

AssemblerReport assembler_report(std::string_view log, const std::string& kernel) {
  const std::size_t start = log.find("Function properties for " + kernel + "\n");
  if (start == kNowhere) return {};
  log = log.substr(start, log.find("Compiling entry function", start) - start);
  return {number_before(log, " registers"), number_before(log, " bytes spill stores"),
          number_before(log, " bytes stack frame"), number_before(log, " bytes smem").value_or(0)};
}

std::vector<CodeLine> lines_of_ptx(std::string_view ptx, const std::string& kernel) {
  const std::vector<std::string_view> all = split_at(ptx.substr(0, ptx.find('\0')), "\n");
  std::string_view own_file = "1";
  for (const std::string_view line : all) {
    const auto words = words_of(line);
    if (words.size() > 2 && words[0] == ".file" && words[2].find("<kernel>") != kNowhere) own_file = words[1];
  }
  std::vector<CodeLine> lines;
  bool wanted = false;
  int source_line = 0;
  for (const std::string_view line : all) {
    const auto words = words_of(line);
    if (words.empty() || words[0].starts_with("//")) continue;
    if (line.find(".entry ") != kNowhere) wanted = line.find(" " + kernel + "(") != kNowhere;
    if (line.starts_with(".func") || line.starts_with(".visible .func")) wanted = true;
    if (words[0] == ".loc" && words.size() > 2) {
      source_line = words[1] == own_file ? static_cast<int>(whole_number(words[2]).value_or(0)) : 0;
    } else if (wanted) {
      lines.push_back({without_tabs(line), source_line});
    }
    if (line == "}" || line == ";") {
      wanted = false;
      source_line = 0;
    }
  }
  return lines;
}

std::vector<CodeLine> lines_of_objdump(std::string_view listing, const std::string& kernel) {
  // The work-group's loop is there twice: with line numbers, and inlined without them into its launcher.
  std::string heading = "<_pocl_kernel_" + kernel + ">:";
  if (listing.find(heading) == kNowhere) heading = "_workgroup>:";
  std::vector<CodeLine> lines;
  bool wanted = false;
  int source_line = 0;
  for (std::string_view line : split_at(listing, "\n")) {
    if (line.ends_with(">:")) {
      wanted = line.ends_with(heading);
    } else if (wanted && line.starts_with(' ')) {
      // A jump names its target twice: "jne 1180 <_pocl_kernel_saxpy_workgroup+0x80>".
      if (const std::size_t name = line.find(" <_pocl_kernel_"); name != kNowhere)
        line = line.substr(0, name);
      lines.push_back({without_tabs(trimmed(line)), source_line});
    } else if (const std::size_t colon = line.rfind(':');
               wanted && colon != kNowhere && colon + 1 < line.size()) {
      // PoCL compiles a copy of the source, which it names tempfile_XXXXXX.cl or program.cl.
      const std::string_view file = line.substr(0, colon).substr(line.rfind('/', colon) + 1);
      const bool is_own = file.starts_with("tempfile") || file == "program.cl";
      source_line =
          is_own ? static_cast<int>(whole_number(words_of(line.substr(colon + 1)).at(0)).value_or(0)) : 0;
    }
  }
  return lines;
}

}  // namespace clscope
