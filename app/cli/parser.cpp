#include "app/cli/parser.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <map>

#include "app/cli/terminal.h"

namespace clscope::cli {
namespace {

template <class Number>
Number parse_number(const Option& option, const std::string& text) {
  Number number{};
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (status != std::errc() || end != text.data() + text.size() || std::isnan(number)) {
    throw UsageError(fmt::format("{} takes a {}number, not \"{}\"", option.name,
                                 std::is_integral_v<Number> ? "whole " : "", text));
  }
  if (number < option.least)
    throw UsageError(fmt::format("{} is at least {}, not {}", option.name, option.least, text));
  if (number > option.most)
    throw UsageError(fmt::format("{} is at most {}, not {}", option.name, option.most, text));
  return number;
}

// CLI11 would read "[a,b]" as a list even after "--", so each word there gets this in front for a while.
constexpr char kLiteralMark = '\x1f';

void store(const Option& option, const std::string& marked) {
  const std::string text = marked.substr(marked.starts_with(kLiteralMark) ? 1 : 0);
  if (!option.choices.empty() && std::ranges::count(option.choices, text) == 0) {
    throw UsageError(
        fmt::format("{} takes one of {}, not \"{}\"", option.name, fmt::join(option.choices, ", "), text));
  }
  std::visit(
      [&]<class T>(T* target) {
        if constexpr (std::is_same_v<T, bool>) {
          *target = text != "false" && text != "0";
        } else if constexpr (std::is_same_v<T, std::vector<std::string>>) {
          target->push_back(text);
        } else if constexpr (std::is_same_v<T, int> || std::is_same_v<T, std::optional<int>>) {
          *target = parse_number<int>(option, text);
        } else if constexpr (std::is_same_v<T, double> || std::is_same_v<T, std::optional<double>>) {
          *target = parse_number<double>(option, text);
        } else {
          *target = text;
        }
      },
      option.target);
}

void declare(CLI::App& app, const Option& option) {
  const auto store_each = [&option](const CLI::results_t& texts) {
    for (const std::string& text : texts) store(option, text);
    if (option.when_given) option.when_given();
    return true;
  };
  CLI::Option* declared = app.add_option(option.name, store_each, option.help)->required(option.required);
  declared->type_name(option.value_text())->trigger_on_parse(static_cast<bool>(option.when_given));
  if (std::holds_alternative<bool*>(option.target)) {
    declared->expected(0)->take_last();
  } else if (!std::holds_alternative<std::vector<std::string>*>(option.target)) {
    declared->take_last();
  } else if (option.name.starts_with('-')) {
    declared->take_all();
  } else {
    declared->expected(1, -1)->allow_extra_args()->take_all();
  }
}

std::string names_of_commands(const CLI::App& app) {
  std::vector<std::string> names;
  for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
  return fmt::format("{}", fmt::join(names, ", "));
}

const CLI::App& innermost(const CLI::App& app) {
  const auto chosen = app.get_subcommands();
  return chosen.empty() ? app : innermost(*chosen.front());
}

}  // namespace

const Command* parse_arguments(const std::vector<Command>& commands,
                               const std::vector<Option>& shared_options, int argc, const char* const* argv) {
  CLI::App program("Record OpenCL programs, run and tune kernels, inspect devices, and query files on them.",
                   "clscope-cli");
  program.set_version_flag("--version", "clscope-cli " CLSCOPE_VERSION);
  program.require_subcommand(0, 1);
  program.get_formatter()->label("SUBCOMMAND", "COMMAND");
  for (const Option& option : shared_options) declare(program, option);

  std::map<std::string, CLI::App*> groups{{"", &program}};
  std::map<const CLI::App*, const Command*> by_app;
  for (const Command& command : commands) {
    const std::size_t blank = command.name.find(' ');
    const std::string group_name = blank == std::string::npos ? "" : command.name.substr(0, blank);
    CLI::App*& group = groups[group_name];
    if (group == nullptr)
      group = program.add_subcommand(group_name, group_summary(group_name))->require_subcommand(0, 1);
    CLI::App* app = group->add_subcommand(command.name.substr(blank + 1), command.summary);
    app->footer(command.details);
    for (const Option& option : command.options) declare(*app, option);
    for (const Option& option : shared_options) declare(*app, option);
    by_app[app] = &command;
  }

  std::vector<std::string> words(argv + 1, argv + argc);
  for (auto word = std::ranges::find(words, "--"); word != words.end() && ++word != words.end();)
    word->insert(0, 1, kLiteralMark);
  std::ranges::reverse(words);
  try {
    program.parse(words);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    program.exit(request, text);
    print(text.str());
    return nullptr;
  } catch (const CLI::ParseError& error) {
    std::string message = error.what();
    std::erase(message, kLiteralMark);
    if (by_app.contains(&innermost(program))) throw UsageError(message);
    throw UsageError(fmt::format("{}\nThe commands are: {}", message, names_of_commands(innermost(program))));
  }
  const CLI::App& chosen = innermost(program);
  if (!by_app.contains(&chosen))
    throw UsageError("a command is needed, one of: " + names_of_commands(chosen));
  return by_app.at(&chosen);
}

}  // namespace clscope::cli
