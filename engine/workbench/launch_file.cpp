#include "engine/workbench/launch_file.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "engine/import/input/encoding.h"
#include "engine/launch/text_pieces.h"
#include "engine/opencl/embedded_files.h"
#include "engine/system/file_replacement.h"
#include "engine/system/mapped_file.h"
#include "engine/workbench/arguments/defaults.h"
#include "engine/workbench/results/array_export.h"

namespace clscope {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr std::string_view kFormat = "clscope-launch";
constexpr int kVersion = 1;
constexpr std::uintmax_t kLongestSource = 16 << 20;

fs::path resolved(const fs::path& folder, const fs::path& path) {
  return fs::absolute(folder / path / ".").lexically_normal().parent_path();
}

std::string relative_to(const fs::path& folder, const fs::path& path) {
  std::error_code ignored;
  return fs::proximate(resolved({}, path), resolved({}, folder), ignored);
}

std::string decoded(std::string_view bytes, const fs::path& file) {
  std::string text(bytes);
  if (const auto encoding = wide_encoding_of(bytes)) {
    const auto read = [&bytes](std::span<char> to) {
      const std::size_t count = bytes.copy(to.data(), to.size());
      bytes.remove_prefix(count);
      return count;
    };
    Transcoder transcoder(read, *encoding, file);
    text.clear();
    std::array<char, 4096> piece{};
    for (std::size_t count = transcoder.read(piece); count > 0; count = transcoder.read(piece)) {
      text.append(piece.data(), count);
    }
  }
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  return repaired_utf8(text);
}

// A launch that is edited by hand may have 2.5 or [64, 64] where a text is written.
std::string text_of(const Json& value) {
  if (value.is_string()) return value;
  return std::string(without_ends(value.dump(), "[]"));
}

Launch from_document(const Json& json, const fs::path& folder) {
  if (!json.is_object() || json.value("format", "") != kFormat) throw Error("it is not a saved launch");
  if (const auto version = json.at("version").get<std::int64_t>(); version > kVersion) {
    throw Error(
        fmt::format("it has version {}, from a newer clscope; this one reads version {}", version, kVersion));
  }
  const auto place = [&](const char* key) {
    return json.contains(key) ? resolved(folder, json.at(key).get<std::string>()) : fs::path();
  };
  const auto text = [&](const char* key) { return json.contains(key) ? text_of(json.at(key)) : ""; };
  Launch launch{.file = place("file"),
                .kernel = text("kernel"),
                .global = text("global"),
                .local = text("local"),
                .offset = text("offset"),
                .data_folder = resolved(folder, json.value("data_folder", ".")),
                .time_limit_seconds = json.value("timeout", kDefaultTimeLimitSeconds)};
  if (!json.contains("source") && launch.file.empty()) throw Error("it has neither a file nor a source");
  if (launch.time_limit_seconds < 0) throw Error("its timeout is negative");
  launch.program = {json.value("name", launch.file.filename().string()), text("precision"),
                    json.contains("source") ? text("source") : read_source(launch.file), text("options"),
                    launch.file.empty() ? place("include_folder") : launch.file.parent_path()};
  const Json arguments = json.value("arguments", Json::object());
  if (!arguments.is_object()) throw Error("its arguments are not an object of names and values");
  for (const auto& [name, value] : arguments.items()) launch.arguments[name] = text_of(value);
  return launch;
}

}  // namespace

std::string read_source(const fs::path& file) {
  std::error_code unknown;
  if (const std::uintmax_t bytes = fs::file_size(file, unknown); !unknown && bytes > kLongestSource) {
    throw Error(file.string() + " is larger than 16 MiB, too large for a kernel's source");
  }
  std::string text = decoded(read_file(file), file);
  if (text.find('\0') != std::string::npos)
    throw Error(file.string() + " is a binary file, not OpenCL C source");
  return text;
}

bool file_holds(const fs::path& file, const std::string& source) {
  try {
    return !file.empty() && read_source(file) == source;
  } catch (const Error&) {
    return false;
  }
}

Launch open_launch(const fs::path& file) {
  const fs::path folder = fs::absolute(file).lexically_normal().parent_path();
  std::string text = read_source(file);
  if (file.extension() != kLaunchExtension) {
    return {.program = {.routine = file.filename(), .source = std::move(text), .folder = folder},
            .file = folder / file.filename()};
  }
  try {
    return launch_from_json(text, folder);
  } catch (const Error& error) {
    throw Error(fmt::format("cannot open {}: {}", file.string(), error.what()));
  }
}

std::string launch_json(const Launch& launch, const fs::path& folder) {
  const ProgramSource& program = launch.program;
  Json json{{"format", kFormat}, {"version", kVersion}, {"name", program.routine}};
  if (!launch.file.empty()) json["file"] = relative_to(folder, launch.file);
  if (launch.file.empty() && !program.folder.empty())
    json["include_folder"] = relative_to(folder, program.folder);
  if (!program.precision.empty()) json["precision"] = program.precision;
  json["options"] = program.options;
  json["kernel"] = launch.kernel;
  json["global"] = launch.global;
  json["local"] = launch.local;
  json["offset"] = launch.offset;
  json["timeout"] = launch.time_limit_seconds;
  json["arguments"] = launch.arguments;
  for (const auto& [name, text] : launch.arguments) {
    if (text.find('@') != std::string::npos) json["data_folder"] = relative_to(folder, launch.data_folder);
  }
  if (!file_holds(launch.file, program.source)) json["source"] = program.source;
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Launch launch_from_json(std::string_view json, const fs::path& folder) {
  try {
    return from_document(Json::parse(json), folder);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw Error(fmt::format("it is not a valid launch: {}", message.substr(message.find("] ") + 2)));
  }
}

void save_launch(const Launch& launch, const fs::path& file) {
  if (file.extension() != kLaunchExtension)
    throw LaunchError(fmt::format("a launch's name must end in {}", kLaunchExtension));
  replace_file(file, launch_json(launch, file.parent_path()));
}

Launch with_columns_in_files(Launch launch, const KernelOutline& kernel, ArraySources& sources,
                             const fs::path& launch_file) {
  if (launch.data_folder.empty()) launch.data_folder = resolved({}, launch_file).parent_path();
  for (const Parameter& parameter : kernel.parameters) {
    std::string& text = launch.arguments[parameter.name];
    const std::size_t column = text.find("column:");
    if (column == std::string::npos || text.find('@') < column) continue;
    const bool image = parameter.kind == ParameterKind::Image;
    const fs::path file = fs::path(launch_file).replace_extension(parameter.name + ".bin");
    const auto type = image ? default_pixel(launch.program.source, parameter.name) : parameter.type;
    export_array({parameter.name, make_array(text, type, sources)}, file);
    text = text.substr(0, column) + "@" + relative_to(launch.data_folder, file);
  }
  return launch;
}

std::vector<KernelSample> samples() {
  constexpr std::array<std::pair<const char*, const char*>, 5> kSamples{
      {{"Hello printf", "hello.cl"},
       {"SAXPY", "saxpy.cl"},
       {"Reduction", "reduction.cl"},
       {"Tiled matrix product", "matrix_product.cl"},
       {"Image", "image.cl"}}};
  std::vector<KernelSample> all;
  for (const auto& [title, file] : kSamples) {
    const std::string source(embedded_file(std::string("resources/samples/") + file));
    all.push_back({title, {.program = {.routine = file, .source = source}, .gaps = Gaps::Fill}});
  }
  return all;
}

}  // namespace clscope
