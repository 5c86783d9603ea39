#include "engine/opencl/build_options.h"

#include <algorithm>
#include <array>

#include "engine/system/process/environment.h"
#include "engine/text/ascii.h"

namespace clscope {
namespace {

constexpr std::string_view kWhiteSpace = " \t\r\n\f\v";

// A name that ends in = takes a value.
constexpr std::array<std::string_view, 46> kHarmless{"-cl-single-precision-constant",
                                                     "-cl-denorms-are-zero",
                                                     "-cl-fp32-correctly-rounded-divide-sqrt",
                                                     "-cl-opt-disable",
                                                     "-cl-strict-aliasing",
                                                     "-cl-uniform-work-group-size",
                                                     "-cl-no-subgroup-ifp",
                                                     "-cl-mad-enable",
                                                     "-cl-no-signed-zeros",
                                                     "-cl-unsafe-math-optimizations",
                                                     "-cl-finite-math-only",
                                                     "-cl-fast-relaxed-math",
                                                     "-cl-kernel-arg-info",
                                                     "-cl-std=",
                                                     "-spir-std=",
                                                     "-create-library",
                                                     "-enable-link-options",
                                                     "-w",
                                                     "-g",
                                                     "-Werror",
                                                     "-Wall",
                                                     "-Wextra",
                                                     "-O0",
                                                     "-O1",
                                                     "-O2",
                                                     "-O3",
                                                     "-O4",
                                                     "-O5",
                                                     "-cl-nv-verbose",
                                                     "-cl-nv-maxrregcount=",
                                                     "-cl-nv-opt-level=",
                                                     "-cl-nv-cstd=",
                                                     "-nv-line-info",
                                                     "-cl-intel-greater-than-4GB-buffer-required",
                                                     "-cl-intel-256-GRF-per-thread",
                                                     "-cl-intel-no-prera-scheduling",
                                                     "-cl-intel-enable-auto-large-GRF-mode",
                                                     "-cl-arm-non-uniform-work-group-size",
                                                     "-qcom-accelerate-16-bit",
                                                     "-fno-bin-source",
                                                     "-fno-bin-llvmir",
                                                     "-fno-bin-amdil",
                                                     "-fno-bin-exe",
                                                     "-fbin-exe",
                                                     "-fno-alias",
                                                     "-legacy"};

bool is_harmless(std::string_view word) {
  if (word.find('\0') != std::string_view::npos || word.starts_with('@')) return false;
  if (!word.starts_with('-') || word.size() == 1) return true;  // the rest of a value
  if (word.starts_with("-D") || word.starts_with("-I") || word.starts_with("-U")) return true;
  if (is_digit(word[1])) return true;  // a negative number in a macro's value
  return std::ranges::any_of(kHarmless, [word](std::string_view known) {
    return known.ends_with('=') ? word.starts_with(known) : word == known;
  });
}

}  // namespace

std::vector<OptionWord> split_options(std::string_view options) {
  std::vector<OptionWord> words;
  for (std::size_t at = options.find_first_not_of(kWhiteSpace); at < options.size();
       at = options.find_first_not_of(kWhiteSpace, at)) {
    const std::size_t start = at;
    std::string value;
    for (char quote = 0; at < options.size(); ++at) {
      const char letter = options[at];
      if (quote == 0 && kWhiteSpace.find(letter) != std::string_view::npos) break;
      // Inside a word an apostrophe is part of a name or of a character constant.
      const bool opens = letter == '"' || (letter == '\'' && (value.empty() || value == "-I"));
      if (quote == 0 ? opens : letter == quote) {
        quote = quote == 0 ? letter : '\0';
      } else {
        value += letter;
      }
    }
    words.push_back({std::move(value), options.substr(start, at - start)});
  }
  return words;
}

std::vector<std::string> option_values(std::string_view options,
                                       std::initializer_list<std::string_view> flags) {
  const std::vector<OptionWord> words = split_options(options);
  std::vector<std::string> values;
  for (std::size_t index = 0; index < words.size(); ++index) {
    const std::string& word = words[index].value;
    const auto* flag = std::ranges::find_if(flags, [&](auto each) { return word.starts_with(each); });
    if (flag == flags.end()) continue;
    if (word != *flag) {
      values.push_back(word.substr(flag->size()));
    } else if (index + 1 < words.size()) {
      values.push_back(words[++index].value);
    }
  }
  return values;
}

std::vector<std::string> unusual_options(std::string_view options) {
  // Some drivers heed quotes and some split inside them, so the words are taken both ways.
  std::string unquoted(options);
  std::erase_if(unquoted, [](char letter) { return letter == '"' || letter == '\'' || letter == '\\'; });
  std::vector<std::string> unusual;
  for (const std::string_view text : {std::string_view(unquoted), options}) {
    for (OptionWord& word : split_options(text)) {
      if (!is_harmless(word.value) && std::ranges::count(unusual, word.value) == 0)
        unusual.push_back(std::move(word.value));
      if (unusual.size() == kHarmless.size()) return unusual;  // more than anyone reads
    }
  }
  return unusual;
}

std::string options_of_environment() {
  std::string options;
  for (const char* name : {"POCL_EXTRA_BUILD_FLAGS", "OCLGRIND_BUILD_OPTIONS", "AMD_OCL_BUILD_OPTIONS",
                           "AMD_OCL_BUILD_OPTIONS_APPEND"}) {
    if (const auto value = environment_variable(name)) options += " " + *value;
  }
  return options;
}

}  // namespace clscope
