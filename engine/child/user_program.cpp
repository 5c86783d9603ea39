#include "engine/child/user_program.h"

#include "engine/cache/include_scan.h"
#include "engine/child/filler_parameter.h"
#include "engine/child/outline_build.h"
#include "engine/job/stopwatch.h"
#include "engine/opencl/handles.h"

namespace clscope {
namespace {

std::shared_ptr<const Program> build(const Context& context, ProgramCache& cache, const ProgramCode& code,
                                     const std::vector<ProgramSource>& units) {
  const ProgramSource& main = units.front();
  if (code.form == ProgramForm::Spirv)
    return std::make_shared<Program>(Program::of_spirv(context, main.routine, main.source, main.options));
  if (code.form == ProgramForm::Binary)
    return std::make_shared<Program>(Program::of_binary(context, main.routine, main.source, main.options));
  if (!code.link_options) return cache.get(context, main);
  std::vector<CompileUnit> parts;
  for (const ProgramSource& unit : units) {
    const IncludeScan scan = scan_includes(unit);
    if (!scan.unreadable.empty()) throw BuildError(scan.unreadable, {});
    parts.push_back({unit.source, with_build_mark(unit.options, scan), unit.folder});
  }
  return std::make_shared<Program>(Program::link(context, main.routine, parts, *code.link_options));
}

}  // namespace

Kernel UserProgram::kernel(const std::string& name) const {
  const auto place = static_cast<std::size_t>(&outline.kernel(name) - outline.kernels.data());
  return program->kernel(program->kernels().at(place).name);
}

UserProgram build_user_program(const Context& context, ProgramCache& cache, const ProgramCode& code,
                               bool in_full) {
  std::vector<ProgramSource> units = compile_units(code, cache.folder());
  if (code.form == ProgramForm::Source && context.has_extension("cl_nv_device_attribute_query")) {
    for (ProgramSource& unit : units) unit.source = with_filler_parameters(unit.source);
  }
  const ProgramCounts before = cache.counts();
  const Stopwatch clock;
  UserProgram built{build(context, cache, code, units)};
  const ProgramCounts after = cache.counts();
  ProgramCounts counts{after.compiled - before.compiled, after.from_binary - before.from_binary,
                       after.from_memory - before.from_memory};
  if (code.form == ProgramForm::Binary) {
    counts.from_binary = 1;
  } else if (code.form == ProgramForm::Spirv || code.link_options) {
    counts.compiled = 1;
  }

  const auto build_with = [&](std::size_t unit, const std::string& addition) {
    std::vector<ProgramSource> longer = units;
    longer.front().routine += " (argument types)";
    longer.at(unit).options += " -w";
    longer.at(unit).source += addition;
    return build(context, cache, code, longer)->kernels();
  };
  const bool has_text = code.form == ProgramForm::Source;
  built.outline = outline_build(context, *built.program, has_text ? units : std::vector<ProgramSource>(),
                                in_full ? build_with : BuildUnitWith());
  built.outline.macros.merge(macros_in_options(code.main.options));
  built.outline.counts = counts;
  built.outline.counts.build_ms = clock.milliseconds();
  return built;
}

}  // namespace clscope
