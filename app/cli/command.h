// A command as plain data. The parser, --help, the manual page and the completions are all made from it.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "engine/job/progress.h"
#include "engine/session.h"

namespace clscope::cli {

// A wrong call, which exits with 2. Any other exception exits with 1.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Option {
  // A bool is a flag. A vector is an option that may be repeated, or all remaining positionals.
  using Target = std::variant<bool*, std::string*, std::optional<std::string>*, std::vector<std::string>*,
                              int*, std::optional<int>*, double*, std::optional<double>*>;

  std::string name;        // "--bits", or "FILE" for a positional
  std::string value_name;  // "N"; empty for a flag or a positional
  std::string help;
  Target target;  // left as it is when the option is not given
  bool required = false;
  std::vector<std::string> choices;
  double least = std::numeric_limits<double>::lowest();  // of a number
  double most = std::numeric_limits<double>::max();
  // With this, the option is stored at its place on the command line, each time it is given, before the call.
  std::function<void()> when_given;

  // "N" or "flops|memory"; empty for a flag.
  std::string value_text() const;
};

// Every command takes --json, --verbose and --device; the session has the last two applied.
// The console's driver and cache lines already go to standard error, and with --verbose its build logs.
struct Invocation {
  Session& session;
  Progress progress;  // draws a bar if standard error is a terminal; Ctrl+C cancels it
  bool json = false;
  bool verbose = false;
  std::vector<std::string> device_texts;
};

struct Command {
  std::string name;     // "describe", or "cache list" for one in a group
  std::string summary;  // one line
  std::vector<Option> options;
  // Owns the options' targets, through a captured shared_ptr. Returns the exit status.
  std::function<int(Invocation&)> run;
  std::string details;  // further paragraphs and examples, for --help and the manual page
  // It gives the standard streams and the signals to another program, so it gets them untouched.
  bool hands_over = false;
};

std::vector<Command> all_commands();
// What the commands that share a first word, such as "cache", are for.
std::string group_summary(const std::string& name);

// The options of every command, which write to `call`.
std::vector<Option> shared_options(Invocation& call);

}  // namespace clscope::cli
