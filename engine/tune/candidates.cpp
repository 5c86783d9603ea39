#include "engine/tune/candidates.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/text/pieces.h"
#include "engine/workbench/arguments/defaults.h"
#include "engine/workbench/arguments/launch_of.h"
#include "engine/workbench/arguments/recording_of.h"

namespace clscope {
namespace {

std::string all_sources(const Launch& launch) {
  std::string text;
  for (const ProgramCode& given : launch.programs) {
    if (given.form != ProgramForm::Source) continue;
    const ProgramCode program = self_contained(given);
    text += program.main.source + "\n";
    for (const SourceUnit& unit : program.others) text += unit.source + "\n";
    for (const auto& [name, header] : program.headers) text += header + "\n";
  }
  return text;
}

struct MacroUse {
  bool defined = false;
  bool guarded = false;  // a directive asks whether it is defined, or undefines it
};

MacroUse use_of(const std::string& name, std::string_view sources) {
  MacroUse use;
  for (std::string_view line : split_at(sources, "\n")) {
    line = trimmed(line);
    if (!take_prefix(line, "#")) continue;
    line = trimmed(line);
    if (take_prefix(line, "define")) {
      use.defined = use.defined || split_at(trimmed(line), " \t(").front() == name;
    } else {
      use.guarded = use.guarded || names_in_text(line).contains(name);
    }
  }
  return use;
}

std::string all_texts(const Launch& launch) {
  std::string text;
  for (const auto& [name, fill] : launch.buffers) text += fill + " ";
  for (const LaunchStep& step : launch.steps) {
    text += step.global + " " + step.local + " " + step.offset + " ";
    for (const auto& [name, value] : step.arguments) text += value + " ";
  }
  return text;
}

}  // namespace

Candidates::Candidates(Workbench& bench, Launch launch, const TuneSpace& space, const DeviceInfo& device)
    : step_(space.step) {
  Texts values = study_names(launch, space);
  std::vector<ProgramOutline>& outlines = reference_.outlines = bench.build(varied(launch, values), device);
  // The source's own definition may lie in a branch that is not taken.
  const std::size_t given = values.size();
  for (const auto& [name, choices] : space.tunables) {
    const auto knows = [&name = name](const ProgramOutline& each) { return each.macros.contains(name); };
    if (name != kLocalSizeName && std::ranges::none_of(outlines, knows)) values.emplace(name, choices.at(0));
  }
  launch = varied(launch, values);
  if (values.size() > given) outlines = bench.build(launch, device);
  add_size_names(outlines, values);
  reference_.launch = settled(launch, outlines);
  bench.progress().report("Making the arguments");
  ArraySources sources{launch.data_folder, bench.columns, launch.data};
  sources.progress = bench.progress();
  reference_.recording = recording_of(reference_.launch, outlines, sources);
  std::ranges::move(sources.warnings, std::back_inserter(reference_.warnings));

  std::string uses = all_texts(reference_.launch);
  for (const std::string& requirement : space.requirements) uses += requirement + " ";
  for (const std::string& name : size_names_) {
    if (!depends_on(uses, {name}, symbols()))
      reference_.warnings.push_back("neither the source nor a size uses " + name);
  }
  share_buffers(space);
}

// Gives the first values of the names that have none.
Texts Candidates::study_names(const Launch& launch, const TuneSpace& space) {
  const std::string sources = all_sources(launch);
  std::set<std::string> mentioned = names_in_text(sources);
  Symbols given;
  for (const ProgramCode& program : launch.programs) given.merge(macros_in_options(program.main.options));
  for (const auto& [name, value] : given) mentioned.merge(names_in_text(name + " " + value));
  // Pasted tokens and computed includes can use a name that no text shows.
  const bool hides_names = sources.find("##") != std::string::npos || mentioned.contains("include");
  Texts values;
  for (const auto& [name, choices] : space.tunables) {
    if (name == kLocalSizeName || given.contains(name)) continue;
    const MacroUse use = use_of(name, sources);
    if (use.defined && !use.guarded) {
      throw LaunchError(
          fmt::format("the source defines {0} itself, so it cannot be varied; put that line between #ifndef "
                      "{0} and #endif",
                      name));
    }
    if (!use.defined) values[name] = choices.at(0);
    if (!mentioned.contains(name) && !hides_names) size_names_.insert(name);
  }
  return values;
}

Launch Candidates::varied(const Launch& launch, Texts values) const {
  for (const std::string& name : size_names_) values.erase(name);
  return with_values(launch, values, step_);
}

void Candidates::add_size_names(std::vector<ProgramOutline>& outlines, const Texts& values) const {
  for (ProgramOutline& outline : outlines) {
    for (const std::string& name : size_names_) outline.macros[name] = values.at(name);
  }
}

Symbols Candidates::symbols() const {
  Symbols all;
  for (const LaunchStep& step : reference_.launch.steps)
    all.merge(symbols_of(reference_.launch, step, reference_.outlines.at(step.program)));
  return all;
}

void Candidates::share_buffers(const TuneSpace& space) {
  // Any macro of the source may follow a varied one, through #if.
  std::set<std::string> derived;
  for (std::size_t index = 0; index < reference_.outlines.size(); ++index) {
    const Symbols given = macros_in_options(reference_.launch.programs[index].main.options);
    for (const auto& [name, value] : reference_.outlines[index].macros) {
      if (!given.contains(name)) derived.insert(name);
    }
  }
  std::set<std::string> moving = derived;
  for (const Tunable& tunable : space.tunables) {
    if (tunable.name != kLocalSizeName) moving.insert(tunable.name);
    derived.erase(tunable.name);
  }
  const Symbols known = symbols();
  const Recording& recording = reference_.recording;
  const Launch as_data = launch_of({.programs = {{}}, .buffers = recording.buffers, .steps = {{}}});
  shared_ = reference_.launch;
  shared_.expected.clear();
  shared_.captured.clear();
  shared_.data.insert(as_data.data.begin(), as_data.data.end());
  needs_full_outlines_ = depends_on(all_texts(shared_), derived, known);
  const auto share = [&](std::string& text, const RecordedBuffer& buffer) {
    // "64xN" is a shape too.
    std::string spaced = text;
    std::ranges::replace(spaced, 'x', ' ');
    if (depends_on(text + " " + spaced, moving, known)) {
      needs_full_outlines_ = true;
    } else if (!buffer.part && !text.starts_with("buffer:")) {
      text = as_data.buffers.at(buffer.name);
    }
  };
  for (const RecordedBuffer& buffer : recording.buffers) {
    if (shared_.buffers.contains(buffer.name)) share(shared_.buffers[buffer.name], buffer);
  }
  for (std::size_t index = 0; index < recording.steps.size(); ++index) {
    const RecordedStep& step = recording.steps[index];
    const KernelOutline& kernel = reference_.outlines.at(step.program).kernel(step.kernel);
    // Only a full outline tells whether the work-group size can be left to the driver.
    needs_full_outlines_ = needs_full_outlines_ || step.sizes.local.empty();
    for (std::size_t position = 0; position < step.arguments.size(); ++position) {
      if (const auto buffer = buffer_of(step.arguments[position])) {
        share(shared_.steps[index].arguments.at(step.names[position]), recording.buffers[*buffer]);
      } else if (kernel.parameters[position].kind == ParameterKind::Local) {
        needs_full_outlines_ = true;
      }
    }
  }
}

Recording Candidates::recording(Workbench& bench, const Texts& values, const DeviceInfo& device) const {
  const Launch launch = varied(shared_, values);
  std::vector<ProgramOutline> outlines = bench.build(launch, device);
  add_size_names(outlines, values);
  for (const LaunchStep& step : needs_full_outlines_ ? std::vector<LaunchStep>() : launch.steps) {
    const std::vector<Parameter>& typed = reference_.outlines.at(step.program).kernel(step.kernel).parameters;
    for (KernelOutline& kernel : outlines.at(step.program).kernels) {
      if (kernel.name == step.kernel && kernel.parameters.size() == typed.size()) kernel.parameters = typed;
    }
  }
  ArraySources sources{launch.data_folder, bench.columns, launch.data};
  sources.progress = bench.progress();
  return recording_of(launch, outlines, sources);
}

}  // namespace clscope
