#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>

#include "app/cli/commands.h"
#include "app/cli/terminal.h"

namespace clscope::cli {
namespace {

// Both set `choices` to what may come next, or leave it empty for the shell to complete a path.
constexpr std::string_view kBash = R"(_clscope_cli() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD-1]}} choices=
  case "${{COMP_WORDS[*]:1:COMP_CWORD-1}} " in
{}  esac
  COMPREPLY=($(compgen -W "$choices" -- "$current"))
}}
complete -o default -F _clscope_cli clscope-cli
)";

// Installed, this is the body of the function _clscope-cli; otherwise it is sourced.
constexpr std::string_view kZsh = R"(#compdef clscope-cli
_clscope_cli() {{
  local current=$words[CURRENT] previous=$words[CURRENT-1] choices=
  case "${{words[2,CURRENT-1]}} " in
{}  esac
  if [[ -n $choices ]]; then compadd -- ${{=choices}}; else _files; fi
}}
if [[ $funcstack[1] == _clscope-cli ]]; then _clscope_cli; else compdef _clscope_cli clscope-cli; fi
)";

// The words that may follow each beginning of a command's name, the empty one included.
std::map<std::string, std::vector<std::string>> next_words(const std::vector<Command>& commands) {
  std::map<std::string, std::vector<std::string>> next;
  for (const Command& command : commands) {
    const std::size_t blank = command.name.find(' ');
    const std::string first = command.name.substr(0, blank);
    if (std::ranges::count(next[""], first) == 0) next[""].push_back(first);
    if (blank != std::string::npos) next[first].push_back(command.name.substr(blank + 1));
  }
  return next;
}

// The branches of a `case` that bash and zsh read alike.
std::string shell_cases(const std::vector<Command>& commands) {
  std::string cases;
  for (const auto& [start, words] : next_words(commands)) {
    cases += fmt::format("    '{} ') choices='{} --help{}' ;;\n", start, fmt::join(words, " "),
                         start.empty() ? " --version" : "");
  }
  for (const Command& command : commands) {
    std::string values;
    std::string names = "--help";
    std::string positional;
    for (const Option& option : command.options) {
      const std::string choices = fmt::format("{}", fmt::join(option.choices, " "));
      if (!option.name.starts_with('-')) {
        positional += choices;
        continue;
      }
      names += " " + option.name;
      if (!option.value_text().empty())
        values += fmt::format("        {}) choices='{}' ;;\n", option.name, choices);
    }
    cases += fmt::format(
        "    '{} '*)\n      case $previous in\n{}        *) [[ $current == -* ]] && choices='{}' || "
        "choices='{}' "
        ";;\n      esac ;;\n",
        command.name, values, names, positional);
  }
  return cases;
}

std::string fish_quoted(std::string_view text) {
  std::string quoted = "'";
  for (const char letter : text.substr(0, text.find('\n'))) {
    if (letter == '\'' || letter == '\\') quoted += '\\';
    quoted += letter;
  }
  return quoted + "'";
}

std::string fish_script(const std::vector<Command>& commands) {
  std::string script;
  const auto add = [&](std::string_view condition, const std::string& rest) {
    script += fmt::format("complete -c clscope-cli -n '{}' {}\n", condition, rest);
  };
  for (const auto& [start, words] : next_words(commands)) {
    const std::string list = fmt::format("{}", fmt::join(words, " "));
    add(start.empty() ? "__fish_use_subcommand"
                      : fmt::format("__fish_seen_subcommand_from {}; and not __fish_seen_subcommand_from {}",
                                    start, list),
        "-f -a '" + list + "'");
  }
  for (const Command& command : commands) {
    const std::string condition =
        "__fish_seen_subcommand_from " + command.name.substr(command.name.find(' ') + 1);
    for (const Option& option : command.options) {
      const std::string choices = fmt::format("-x -a '{}'", fmt::join(option.choices, " "));
      if (option.name.starts_with("--")) {
        const std::string value = !option.choices.empty() ? choices : option.value_name.empty() ? "" : "-r";
        add(condition, fmt::format("-l {} -d {} {}", option.name.substr(2), fish_quoted(option.help), value));
      } else if (!option.choices.empty()) {
        add(condition, choices);
      }
    }
  }
  return script;
}

int print_completion(Invocation& call, const std::string& shell) {
  std::vector<Command> commands = all_commands();
  for (Command& command : commands) {
    for (Option& option : shared_options(call)) {
      if (option.name == "--device") option.choices = {"gpu", "cpu"};
      command.options.push_back(std::move(option));
    }
  }
  print(shell == "fish"  ? fish_script(commands)
        : shell == "zsh" ? fmt::format(kZsh, shell_cases(commands))
                         : fmt::format(kBash, shell_cases(commands)));
  return 0;
}

}  // namespace

Command completion_command() {
  const auto shell = std::make_shared<std::string>();
  return {
      .name = "completion",
      .summary = "Print a shell's completion script",
      .options = {{.name = "SHELL",
                   .help = "The shell",
                   .target = shell.get(),
                   .required = true,
                   .choices = {"bash", "zsh", "fish"}}},
      .run = [shell](Invocation& call) { return print_completion(call, *shell); },
      .details = "Example:\n  source <(clscope-cli completion bash)",
  };
}

}  // namespace clscope::cli
