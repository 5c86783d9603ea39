#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "engine/capture/replay/recording_of.h"
#include "engine/capture/views/parameters.h"

namespace clscope::capture {
namespace {

std::string contents_of(const Capture& capture, const Digest& digest) {
  if (!digest) throw Error("its program did not fit in the capture");
  return capture.blob(digest);
}

}  // namespace

std::string without_include_folders(const std::string& options) {
  static const RE2 folder(R"((^|\s+)-I\s*("[^"]*"|\S+))", RE2::Latin1);
  std::string rest = options;
  RE2::GlobalReplace(&rest, folder, "");
  return rest;
}

std::string digest_text(std::uint64_t build_identity) { return fmt::format("{:016x}", build_identity); }

ProgramCode code_of(const Capture& capture, Index build) {
  const std::vector<Index> parts = builds_with_code(capture, build);
  if (parts.empty()) throw Error("its program was made in a way that is not recorded");
  ProgramCode code;
  const record::Build& whole = capture.builds[build].facts;
  if (whole.step == BuildStep::Link) code.link_options = whole.options;
  for (const Index index : parts) {
    const record::Build& part = capture.builds[index].facts;
    if (part.kind == ProgramKind::BuiltIn)
      throw Error("its kernel is built into the device, so there is no program to replay");
    if (!part.constants.empty())
      throw Error("its SPIR-V has specialisation constants, which replay cannot set");
    if (part.kind != ProgramKind::Source && parts.size() > 1)
      throw Error("its program was linked from binaries, which replay cannot do");
    for (const Header& header : part.headers) code.headers[header.name] = contents_of(capture, header.text);
    const std::string name = fmt::format("build{}.cl", index + 1);
    const std::string options = without_include_folders(part.options);
    if (index != parts.front()) {
      code.others.push_back({name, contents_of(capture, part.program), options});
      continue;
    }
    code.main = {name, "", contents_of(capture, part.program), options};
    code.form = part.kind == ProgramKind::Il       ? ProgramForm::Spirv
                : part.kind == ProgramKind::Binary ? ProgramForm::Binary
                                                   : ProgramForm::Source;
  }
  if (code.others.empty()) return code;
  // The main options go to every part, so a main part with options of its own becomes one of the others.
  const std::string& options = code.main.options;
  if (std::ranges::all_of(code.others, [&](const SourceUnit& other) { return other.options == options; })) {
    for (SourceUnit& other : code.others) other.options.clear();
  } else if (!options.empty()) {
    code.others.push_back({code.main.routine, std::move(code.main.source), options});
    code.main = {fmt::format("build{}.cl", build + 1), "",
                 "// This program is linked from sources that each have their own options.\n"};
  }
  return code;
}

}  // namespace clscope::capture
