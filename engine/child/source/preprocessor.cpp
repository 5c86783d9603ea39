#include "engine/child/source/preprocessor.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>

#include "engine/child/source/tokens.h"
#include "engine/job/error.h"
#include "engine/opencl/build_options.h"
#include "engine/system/files/file_replacement.h"
#include "engine/system/files/limited_read.h"
#include "engine/system/files/paths.h"
#include "engine/text/pieces.h"

extern "C" {
#include <mcpp_lib.h>
}

namespace clscope {
namespace {

constexpr unsigned kMostSeconds = 10;
constexpr rlim_t kMostBytes = 64 << 20;

// mcpp keeps its state in globals and was not written for hostile text, so each use gets a fresh process.
bool run_mcpp(std::vector<std::string> arguments, const std::filesystem::path& errors) {
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    const rlimit size{kMostBytes, kMostBytes};
    setrlimit(RLIMIT_FSIZE, &size);
    alarm(kMostSeconds);
    dup2(open(errors.c_str(), O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR), STDERR_FILENO);
    mcpp_lib_main(static_cast<int>(arguments.size()), pointers.data());
    std::fflush(nullptr);
    _exit(0);
  }
  int status = -1;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

// mcpp does not know #warning, which changes nothing.
std::string first_error(std::string_view messages) {
  constexpr std::string_view kMark = "error: ";
  for (const std::string_view line : split_at(messages, "\n")) {
    const std::size_t at = line.find(kMark);
    if (at != std::string_view::npos && !line.ends_with("#directive \"warning\""))
      return std::string(line.substr(at + kMark.size()));
  }
  return {};
}

std::string without_attributes(std::string_view code) {
  const std::vector<std::string_view> tokens = tokens_of(code);
  std::string plain;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at] == "__attribute__" || tokens[at] == "__attribute") {
      at = closing_bracket(tokens, at + 1);
    } else {
      plain.append(tokens[at]) += ' ';
    }
  }
  return plain;
}

void read_output(std::string_view output, ExpandedSource& expanded) {
  std::string code;
  for (std::string_view line : split_at(output, "\n")) {
    if (!trimmed(line).starts_with('#')) code.append(line) += '\n';
    if (line.starts_with("#pragma")) {
      const std::vector<std::string_view> words = tokens_of(line);
      if (words.size() == 7 && words[3] == "EXTENSION" && words[6] == "enable")
        expanded.enabled.emplace_back(words[4]);
    }
    if (!take_prefix(line, "#define ")) continue;
    const std::size_t end = line.find_first_of(" \t(");
    if (end != std::string_view::npos && line[end] != '(' && !line.starts_with("__"))
      expanded.macros.emplace(line.substr(0, end), trimmed(line.substr(end, line.rfind("/*") - end)));
  }
  expanded.code = without_attributes(code);
  expanded.attributed = std::move(code);
}

}  // namespace

ExpandedSource expand_source(const ProgramSource& source, Symbols predefined) {
  const std::string options = source.options + options_of_environment();
  ExpandedSource expanded{.macros = macros_in_options(options)};
  for (const auto& [name, value] : expanded.macros) predefined[name] = value;
  std::string text = "#undef __x86_64__\n#undef __amd64__\n";
  for (const auto& [name, value] : predefined) text += fmt::format("#define {} {}\n", name, value);
  for (const std::string& name : option_values(options, {"-include"})) text += "#include \"" + name + "\"\n";
  text += source.source + "\n\n#pragma MCPP put_defines\n";

  std::vector<std::string> arguments{"mcpp", "-P", "-N", "-W0", "-V199901L", "-I-"};
  if (!source.folder.empty()) arguments.push_back("-I" + source.folder.string());
  for (const std::string& folder : option_values(options, {"-I"})) {
    if (!folder.empty()) arguments.push_back("-I" + std::filesystem::absolute(folder).string());
  }
  try {
    const TemporaryFolder folder;
    const std::filesystem::path input = folder.path() / "clscope input";
    replace_file(input, text, Durable::No);
    arguments.insert(arguments.end(), {"-I.", input, folder.path() / "clscope output"});
    const bool ended = run_mcpp(arguments, folder.path() / "clscope errors");
    read_output(read_limited(arguments.back(), kMostBytes, "an expanded source"), expanded);
    expanded.error = first_error(read_limited(folder.path() / "clscope errors", kMostBytes, "errors"));
    expanded.whole = ended && expanded.error.empty();
  } catch (const Error&) {
    expanded.code = without_attributes(source.source);
  }
  return expanded;
}

}  // namespace clscope
