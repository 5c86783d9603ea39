#include <fmt/format.h>

#include <sstream>

#include "app/cli/commands.h"
#include "app/cli/terminal.h"

namespace clscope::cli {
namespace {

constexpr std::string_view kOpening = R"(.TH CLSCOPE-CLI 1 "" "clscope )" CLSCOPE_VERSION R"("
.SH NAME
clscope\-cli \- inspect OpenCL devices, run kernels, and query data files on them
.SH SYNOPSIS
.B clscope\-cli
.I COMMAND
.RI [ OPTION ...]
.SH DESCRIPTION
Results go to standard output, as a table or as one JSON document.
Progress, warnings and errors go to standard error. It needs no display.
)";

constexpr std::string_view kClosing = R"(.SH EXIT STATUS
0 when done, 1 when the input or the device failed, 2 for a wrong call.
.SH ENVIRONMENT
.TP
.B CLSCOPE_CACHE_DIR
The folder of the program cache; by default \fI~/.cache/clscope\fR.
.TP
.B CLSCOPE_CACHE_LIMIT
The cache's size limit in bytes; by default 1 GiB.
.TP
.B OCL_ICD_VENDORS
A folder of .icd files, one such file or a driver's library, used in place of the installed drivers.
.SH SEE ALSO
.BR clscope (1)
)";

std::string escaped(std::string_view line) {
  std::string text = "\\&";
  for (const char letter : line) {
    text += letter == '\\'   ? "\\e"
            : letter == '-'  ? "\\-"
            : letter == '\'' ? "\\(aq"
                             : std::string_view(&letter, 1);
  }
  return text;
}

// An indented line is an example, and keeps a line to itself.
std::string paragraphs(const std::string& text) {
  std::string roff;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    roff += line.empty()     ? ".PP\n"
            : line[0] == ' ' ? ".nf\n" + escaped(line) + "\n.fi\n"
                             : escaped(line) + "\n";
  }
  return roff;
}

std::string option_list(const std::vector<Option>& options) {
  std::string roff;
  for (const Option& option : options) {
    roff += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}", escaped(option.name), escaped(option.value_text()),
                        paragraphs(option.help));
  }
  return roff;
}

std::string section_of(const Command& command) {
  std::string call = command.name;
  for (const Option& option : command.options) {
    if (option.name.starts_with('-')) continue;
    call +=
        " " + option.name + (std::holds_alternative<std::vector<std::string>*>(option.target) ? "..." : "");
  }
  return fmt::format(
             ".SS {}\n{}", escaped(call),
             paragraphs(command.summary + (command.details.empty() ? "" : "\n\n") + command.details)) +
         option_list(command.options);
}

int print_manual(Invocation& call) {
  std::string page =
      std::string(kOpening) + ".SH OPTIONS OF EVERY COMMAND\n" + option_list(shared_options(call));
  page += ".SH COMMANDS\n";
  for (const Command& command : all_commands()) page += section_of(command);
  print(page.append(kClosing));
  return 0;
}

}  // namespace

Command manual_command() {
  return {.name = "manual",
          .summary = "Print the manual page, in roff",
          .run = print_manual,
          .details = "Example:\n  clscope-cli manual | man -l -"};
}

}  // namespace clscope::cli
