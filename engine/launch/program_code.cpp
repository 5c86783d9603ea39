#include "engine/launch/program_code.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/cache/header_folders.h"
#include "engine/cache/include_scan.h"
#include "engine/cache/program_cache.h"
#include "engine/job/error.h"
#include "engine/opencl/build_options.h"
#include "engine/system/files/file_replacement.h"
#include "engine/system/files/limited_read.h"
#include "engine/system/files/paths.h"
#include "engine/text/pieces.h"

namespace clscope {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kDigestDigits = 32;
constexpr std::ptrdiff_t kMostParentSteps = 32;
constexpr std::uint64_t kMostHeaderBytes = 64 << 20;
constexpr std::string_view kAbsolute = "absolute";

fs::path relative_name(const std::string& name) {
  const fs::path plain = fs::path(name).lexically_normal();
  return plain.is_absolute() ? fs::path(kAbsolute) / plain.relative_path() : plain;
}

// A compiler looks in folders of its own first, and for a whole path in none, so those names are spelled out.
// Inside a header a relative name is found beside it.
std::string with_places(std::string text, const ProgramCode& code, const fs::path& folder, bool is_header) {
  for (const auto& [name, unused] : code.headers) {
    if (is_header && !name.starts_with('/')) continue;
    const std::string place = '"' + (folder / relative_name(name)).lexically_normal().string() + '"';
    for (const std::string& spelled : {'"' + name + '"', '<' + name + '>'}) {
      for (std::size_t at = text.find(spelled); at != std::string::npos; at = text.find(spelled, at + 1)) {
        const std::string_view before = trimmed(std::string_view(text).substr(0, at), " \t(");
        if (before.ends_with("include") || before.ends_with("import"))
          text.replace(at, spelled.size(), place);
      }
    }
  }
  return text;
}

bool holds(const fs::path& file, const std::string& text) {
  try {
    return read_limited(file, text.size(), "this header") == text;
  } catch (const Error&) {
    return false;
  }
}

// The folder lies so deep that no name's ".." leads out of the program's own.
fs::path write_headers(const ProgramCode& code, const fs::path& parent) {
  std::string all;
  std::ptrdiff_t depth = 0;
  for (const auto& [name, text] : code.headers) {
    const fs::path place = relative_name(name);
    depth = std::max(depth, std::count(place.begin(), place.end(), ".."));
    if (depth > kMostParentSteps || name.find('\0') != std::string::npos || !place.has_filename() ||
        place.filename() == "." || place.filename() == "..")
      throw Error("'" + name + "' cannot be the name of a header");
    all += fmt::format("{}:{}{}", name.size(), name, digest(text));
  }
  fs::path folder = fs::absolute(parent) / (std::string(kHeadersFolderStart) + digest(all));
  std::error_code is_new;
  fs::last_write_time(folder, fs::file_time_type::clock::now(), is_new);
  if (is_new) trim_header_folders(parent, kMostHeaderBytes, std::chrono::hours(1));
  for (; depth > 0; --depth) folder /= "_";
  create_private_folder(folder);
  for (const auto& [name, original] : code.headers) {
    const fs::path file = (folder / relative_name(name)).lexically_normal();
    const std::string text = with_places(original, code, folder, true);
    create_private_folder(file.parent_path());
    if (!holds(file, text)) replace_file(file, text, Durable::No);
  }
  return folder;
}

fs::path folder_of_headers(const ProgramCode& code, const fs::path& cache_folder) {
  try {
    return write_headers(code, cache_folder);
  } catch (const Error&) {
    static const TemporaryFolder instead;  // of a cache that is full or read-only
    return write_headers(code, instead.path());
  }
}

std::string line_directive(std::string name) {
  std::erase_if(name, [](unsigned char letter) { return letter < ' ' || letter == '"' || letter == '\\'; });
  return "#line 1 \"" + name + "\"\n";
}

std::string include_option(const fs::path& folder) {
  return folder.empty() ? "" : " -I \"" + folder.string() + "\"";
}

// Each source by itself, with the folder and the options under which its includes are found.
std::vector<ProgramSource> separate_sources(const ProgramCode& code) {
  std::vector<ProgramSource> sources{code.main};
  for (const SourceUnit& unit : code.others) {
    sources.push_back({unit.name, code.main.precision, unit.source, code.main.options + " " + unit.options,
                       unit.file.empty() ? code.main.folder : unit.file.parent_path()});
  }
  return sources;
}

}  // namespace

std::vector<ProgramSource> compile_units(const ProgramCode& code, const fs::path& cache_folder) {
  if (code.form != ProgramForm::Source) return {code.main};
  std::vector<ProgramSource> units = separate_sources(code);
  for (std::size_t index = 1; index < units.size(); ++index)
    units[index].source.insert(0, line_directive(units[index].routine));
  if (!code.link_options && units.size() > 1) {
    std::string ahead;
    for (std::size_t index = 1; index < units.size(); ++index) {
      ahead += units[index].source + "\n\n";
      if (units[index].folder != code.main.folder) units[0].options += include_option(units[index].folder);
    }
    units.resize(1);
    units[0].source.insert(0, ahead + line_directive("input.cl"));  // a name that counts as the program's own
  }
  if (code.headers.empty()) return units;
  const fs::path headers = folder_of_headers(code, cache_folder);
  for (ProgramSource& unit : units) {
    unit.source = with_places(std::move(unit.source), code, headers, false);
    unit.options += include_option(std::exchange(unit.folder, headers));
  }
  return units;
}

std::string header_name_of(const std::string& path) {
  const std::size_t at = path.find(kHeadersFolderStart);
  const std::size_t end = at + kHeadersFolderStart.size() + kDigestDigits;
  if (at == std::string::npos || end >= path.size() || path[end] != '/') return path;
  std::string name = path.substr(end + 1);
  while (name.starts_with("_/")) name.erase(0, 2);
  return name.starts_with(std::string(kAbsolute) + "/") ? name.substr(kAbsolute.size()) : name;
}

ProgramCode self_contained(ProgramCode code) {
  if (code.form == ProgramForm::Source) {
    for (const ProgramSource& source : separate_sources(code)) code.headers.merge(included_headers(source));
  }
  code.main.folder.clear();
  code.file.clear();
  for (SourceUnit& unit : code.others) unit.file.clear();
  return code;
}

std::vector<fs::path> files_of(const ProgramCode& code) {
  std::vector<fs::path> files{code.file};
  for (const SourceUnit& unit : code.others) files.push_back(unit.file);
  if (code.form == ProgramForm::Source) {
    for (const ProgramSource& source : separate_sources(code)) {
      for (const IncludedFile& file : scan_includes(source).files) files.emplace_back(file.path);
    }
  }
  std::erase(files, fs::path());
  return files;
}

std::string risk_of_building(const ProgramCode& code) {
  if (code.form != ProgramForm::Source)
    return code.main.routine + " is compiled code, which a driver loads without checking it";
  std::string options = code.link_options.value_or("");
  for (const ProgramSource& source : separate_sources(code))
    options += " " + source.options + include_option(source.folder);
  const std::vector<std::string> unusual = unusual_options(options);
  if (unusual.empty()) return {};
  return fmt::format("{} has unusual build options, which can make a compiler write files or load code: {}",
                     code.main.routine, fmt::join(unusual, " "));
}

}  // namespace clscope
