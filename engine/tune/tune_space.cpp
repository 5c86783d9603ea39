#include "engine/tune/tune_space.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/opencl/build_options.h"
#include "engine/text/pieces.h"
#include "engine/text/units.h"

namespace clscope {
namespace {

constexpr std::size_t kMostValues = 4096;
constexpr std::size_t kMostTunables = 64;
constexpr std::size_t kMostConfigurations = 1'000'000;
constexpr std::size_t kMostTested = 10'000'000;

bool is_in_name(char c) { return is_letter(c) || is_digit(c) || c == '_'; }

// A value becomes part of a build option, so it holds nothing that could start another.
void add_value(Tunable& tunable, std::string value) {
  const auto is_plain = [](char c) { return is_in_name(c) || c == '.' || c == '-' || c == '+'; };
  if (value.empty() || !std::ranges::all_of(value, is_plain)) {
    throw LaunchError(fmt::format(
        "'{}' is no value for {}: a value is one number or word, such as 16 or float4", value, tunable.name));
  }
  if (tunable.name == kLocalSizeName) value = extent_text(parse_extent(value, "local size"), "x");
  if (std::ranges::count(tunable.values, value) > 0)
    throw LaunchError(fmt::format("{} has the value {} twice", tunable.name, value));
  if (tunable.values.size() == kMostValues)
    throw LaunchError(fmt::format("{} has more than {}", tunable.name, format_count(kMostValues, "value")));
  tunable.values.push_back(std::move(value));
}

std::string without_macro(std::string_view options, std::string_view name) {
  const auto defines = [&](std::string_view text) { return text.substr(0, text.find('=')) == name; };
  const std::vector<OptionWord> words = split_options(options);
  std::string kept;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (word->value == "-D" && word + 1 != words.end() && defines((word + 1)->value)) {
      ++word;
    } else if (!word->value.starts_with("-D") || !defines(word->value.substr(2))) {
      kept.append(kept.empty() ? "" : " ").append(word->text);
    }
  }
  return kept;
}

// Depth first, with each requirement tested as soon as its names have values, which cuts off whole branches.
class Enumeration {
 public:
  Enumeration(const TuneSpace& space, Symbols symbols, const Progress& progress)
      : space_(space), symbols_(std::move(symbols)), progress_(progress), due_(space.tunables.size()) {
    for (const Tunable& tunable : space.tunables) symbols_[tunable.name] = tunable.values.at(0);
    for (const std::string& requirement : space.requirements) {
      holds(requirement);
      std::size_t depth = due_.size() - 1;
      while (depth > 0 && !depends_on(requirement, {space.tunables[depth].name}, symbols_)) --depth;
      due_[depth].push_back(requirement);
    }
    extend();
  }

  std::vector<Configuration> found;

 private:
  bool holds(const std::string& requirement) const {
    try {
      return evaluate_integer(requirement, symbols_) != 0;
    } catch (const LaunchError& error) {
      if (std::string_view(error.what()).ends_with("divides by zero")) return false;
      throw LaunchError(
          fmt::format("the requirement '{}' cannot be worked out: {}", requirement, error.what()));
    }
  }

  void extend() {
    const std::size_t depth = current_.size();
    if (depth == due_.size()) {
      found.push_back(current_);
      return;
    }
    const auto& [name, values] = space_.tunables[depth];
    for (std::size_t place = 0; place < values.size(); ++place) {
      progress_.throw_if_cancelled();
      if (found.size() == kMostConfigurations || ++tested_ > kMostTested) {
        throw LaunchError(fmt::format("the space is too large: the limit is {}, found among {} combinations",
                                      format_count(kMostConfigurations, "configuration"),
                                      format_count(kMostTested)));
      }
      symbols_[name] = values[place];
      current_.push_back(static_cast<std::uint16_t>(place));
      if (std::ranges::all_of(due_[depth], [this](const std::string& each) { return holds(each); })) extend();
      current_.pop_back();
    }
  }

  const TuneSpace& space_;
  Symbols symbols_;
  const Progress& progress_;
  std::vector<std::vector<std::string>> due_;  // the requirements to test at each depth
  Configuration current_;
  std::size_t tested_ = 0;
};

}  // namespace

Tunable parse_tunable(std::string_view text) {
  const std::size_t equals = text.find('=');
  Tunable tunable{std::string(trimmed(text.substr(0, equals)))};
  const std::string& name = tunable.name;
  if (name == kLocalSizeName && equals == std::string_view::npos) return tunable;
  if (equals == std::string_view::npos || name.empty() || is_digit(name[0]) ||
      !std::ranges::all_of(name, is_in_name))
    throw LaunchError(fmt::format("'{}' is not a macro with its values, such as TILE=8,16,32", text));
  for (const std::string_view piece : split_at(text.substr(equals + 1), ",")) {
    const std::size_t dots = piece.find("..");
    if (dots == std::string_view::npos) {
      add_value(tunable, std::string(trimmed(piece)));
      continue;
    }
    const auto first = whole_number(piece.substr(0, dots));
    const auto last = whole_number(piece.substr(dots + 2));
    if (!first || !last || *first > *last || *last > INT64_MAX)
      throw LaunchError(fmt::format("'{}' is not a range of whole numbers, such as 1..8", piece));
    for (std::uint64_t value = *first; value <= *last; ++value) add_value(tunable, std::to_string(value));
  }
  return tunable;
}

Texts values_of(const TuneSpace& space, const Configuration& configuration) {
  Texts values;
  for (std::size_t index = 0; index < configuration.size(); ++index)
    values[space.tunables[index].name] = space.tunables[index].values.at(configuration[index]);
  return values;
}

std::vector<Configuration> allowed_configurations(const TuneSpace& space, Symbols symbols,
                                                  const Progress& progress) {
  if (space.tunables.empty()) throw LaunchError("there is nothing to vary");
  if (space.tunables.size() > kMostTunables)
    throw LaunchError(fmt::format("at most {} names can be varied", kMostTunables));
  for (const Tunable& tunable : space.tunables) {
    if (std::ranges::count(space.tunables, tunable.name, &Tunable::name) > 1)
      throw LaunchError(tunable.name + " is varied twice");
  }
  std::vector<Configuration> found = Enumeration(space, std::move(symbols), progress).found;
  if (found.empty()) throw LaunchError("no configuration meets the requirements");
  return found;
}

Launch with_values(Launch launch, const Texts& values, std::size_t step) {
  for (const auto& [name, value] : values) {
    if (name == kLocalSizeName) {
      launch.steps.at(step).local = extent_text(parse_extent(value, "local size"));
      continue;
    }
    for (ProgramCode& program : launch.programs) {
      std::string& options = program.main.options = without_macro(program.main.options, name);
      options += fmt::format("{}-D{}={}", options.empty() ? "" : " ", name, value);
      for (SourceUnit& unit : program.others) unit.options = without_macro(unit.options, name);
    }
  }
  return launch;
}

std::set<std::string> names_in_text(std::string_view text) {
  std::set<std::string> names;
  for (const auto* at = text.begin(); at != text.end();) {
    const auto* start = std::find_if(at, text.end(), is_in_name);
    at = std::find_if_not(start, text.end(), is_in_name);
    if (start != at && !is_digit(*start)) names.emplace(start, at);
  }
  return names;
}

bool depends_on(std::string_view text, const std::set<std::string>& names, const Symbols& symbols) {
  std::set<std::string> seen;
  for (std::vector<std::string_view> texts{text}; !texts.empty();) {
    const std::set<std::string> found = names_in_text(texts.back());
    texts.pop_back();
    for (const std::string& name : found) {
      if (names.contains(name)) return true;
      if (const auto symbol = symbols.find(name); symbol != symbols.end() && seen.insert(name).second)
        texts.emplace_back(symbol->second);
    }
  }
  return false;
}

}  // namespace clscope
