// A launch as JSON, in both directions. Version 1 is version 2 with one program, one step and no data.
#include <fmt/core.h>
#include <zstd.h>

#include <cereal/external/base64.hpp>

#include "engine/system/pages.h"
#include "engine/text/pieces.h"
#include "engine/workbench/arguments/array_text.h"
#include "engine/workbench/arguments/shallow_json.h"
#include "engine/workbench/files/launch_file.h"
#include "engine/workbench/files/source_file.h"

namespace clscope {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using OrderedJson = nlohmann::ordered_json;

constexpr std::string_view kFormat = "clscope-launch";
constexpr int kVersion = 2;
constexpr std::size_t kMostEntries = 4096;  // of steps, programs, sources or arguments
constexpr std::array<std::string_view, 3> kForms{"source", "spirv", "binary"};

fs::path resolved(const fs::path& folder, const fs::path& path) {
  return fs::absolute(folder / path / ".").lexically_normal().parent_path();
}

std::string relative_to(const fs::path& folder, const fs::path& path) {
  std::error_code ignored;
  return fs::proximate(resolved({}, path), resolved({}, folder), ignored);
}

std::string packed(std::string_view bytes) {
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  const std::size_t size = ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), 3);
  if (ZSTD_isError(size) != 0) throw Error("there is not enough memory to compress the launch's data");
  return cereal::base64::encode(reinterpret_cast<const unsigned char*>(frame.data()), size);
}

// A launch that is edited by hand may have 2.5, [64, 64] or a struct where a text is written.
std::string text_of(const Json& value) {
  if (value.is_string()) return value;
  const std::string text = value.dump();
  return text.find('{') != std::string::npos ? text : std::string(trimmed(text, "[]"));
}

std::string text_at(const Json& json, const char* key) {
  return json.contains(key) ? text_of(json.at(key)) : "";
}

// An object or a list, as `empty` is.
const Json& entries_at(const Json& json, const char* key, const Json& empty) {
  if (!json.contains(key)) return empty;
  const Json& entries = json.at(key);
  if (entries.type() != empty.type() || entries.size() > kMostEntries) {
    throw Error(fmt::format("its {} are not {} of at most {} entries", key,
                            empty.is_object() ? "an object of names and values," : "a list", kMostEntries));
  }
  return entries;
}

const Json& object_at(const Json& json, const char* key) {
  static const Json none = Json::object();
  return entries_at(json, key, none);
}

const Json& list_at(const Json& json, const char* key) {
  static const Json none = Json::array();
  return entries_at(json, key, none);
}

Texts texts_at(const Json& json, const char* key) {
  Texts texts;
  for (const auto& [name, value] : object_at(json, key).items()) texts[name] = text_of(value);
  return texts;
}

double not_negative(const Json& value, std::string_view what) {
  if (value.get<double>() < 0) throw Error(fmt::format("its {} is negative", what));
  return value;
}

class Reader {
 public:
  explicit Reader(fs::path folder) : folder_(std::move(folder)) {}

  Launch launch(const Json& json) {
    if (!json.is_object() || json.value("format", "") != kFormat) throw Error("it is not a saved launch");
    const auto version = json.at("version").get<std::int64_t>();
    if (version > kVersion) {
      throw Error(fmt::format("it has version {}, from a newer clscope; this one reads version {}", version,
                              kVersion));
    }
    Launch launch;
    launch.programs.front() = program(json);
    launch.steps.front() = step(json);
    launch.buffers = texts_at(json, "buffers");
    launch.expected = texts_at(json, "expected");
    launch.captured = texts_at(json, "captured");
    launch.data_folder = resolved(folder_, json.value("data_folder", "."));
    launch.time_limit_seconds = not_negative(json.value("timeout", kDefaultTimeLimitSeconds), "timeout");
    for (const Json& more : list_at(json, "more_programs")) launch.programs.push_back(program(more));
    for (const Json& next : list_at(json, "then")) launch.steps.push_back(step(next));
    for (const LaunchStep& each : launch.steps) {
      if (each.program >= launch.programs.size()) throw Error("a step names a program that it does not have");
    }
    if (json.contains("tolerance")) launch.tolerance = not_negative(json.at("tolerance"), "tolerance");
    for (const auto& [name, value] : object_at(json, "tolerances").items())
      launch.tolerances[name] = not_negative(value, "tolerance");
    for (const auto& [key, value] : object_at(json, "data").items()) launch.data[key] = unpacked(value);
    if (const Json& origin = object_at(json, "origin"); !origin.empty()) {
      const auto sizes = [&](const char* key) { return parse_extent(text_at(origin, key), "captured size"); };
      launch.origin = {text_at(origin, "kernel"),
                       text_at(origin, "program_digest"),
                       {sizes("global"), sizes("local"), sizes("offset")},
                       text_at(origin, "device")};
    }
    if (version == 1) restore_names(launch);
    return launch;
  }

 private:
  // Version 1 has the names that PoCL gave.
  static void restore_names(Launch& launch) {
    const auto own = [&source = launch.programs.front().main.source](const std::string& name) {
      const bool renamed = name.starts_with(kDriverPrefix) && source.find(name) == std::string::npos;
      return renamed ? name.substr(kDriverPrefix.size()) : name;
    };
    LaunchStep& step = launch.steps.front();
    step.kernel = own(step.kernel);
    for (const auto& [name, text] : std::exchange(step.arguments, {}))
      step.arguments.emplace(own(name), text);
  }

  SharedBytes unpacked(const Json& text) {
    const std::string frame = cereal::base64::decode(text.get_ref<const std::string&>());
    const unsigned long long size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    if (size >= ZSTD_CONTENTSIZE_ERROR) throw Error("its data are damaged");
    spend(size);
    SharedBytes bytes = SharedBytes::zeros(size);
    if (ZSTD_decompress(bytes.writable(), size, frame.data(), frame.size()) != size)
      throw Error("its data are damaged");
    return bytes;
  }

  void spend(std::uint64_t bytes) {
    if (bytes > bytes_left_)
      throw Error("its sources and data take more than a quarter of this machine's memory");
    bytes_left_ -= bytes;
  }

  fs::path place(const Json& json, const char* key) const {
    return json.contains(key) ? resolved(folder_, json.at(key).get<std::string>()) : fs::path();
  }

  // A source goes by its file's name, so that no question about one file is answered for another.
  SourceUnit unit(const Json& json, bool is_text) {
    SourceUnit unit{json.value("name", ""), text_at(json, "source"), text_at(json, "options"),
                    place(json, "file")};
    unit.name = (unit.file.empty() ? fs::path(unit.name) : unit.file).filename();
    if (json.contains("code")) unit.source = unpacked(json.at("code")).view();
    if (json.contains("source") || json.contains("code")) return unit;
    if (unit.file.empty()) throw Error("it has neither a file nor a source");
    std::error_code missing;
    if (fs::exists(unit.file, missing) && !fs::is_regular_file(unit.file, missing))
      throw Error("its source " + unit.file.string() + " is a device, a pipe or a folder, not a file");
    unit.source = is_text ? read_source(unit.file) : open_program(unit.file).main.source;
    spend(unit.source.size());
    return unit;
  }

  ProgramCode program(const Json& json) {
    const auto* form = std::ranges::find(kForms, json.value("form", "source"));
    if (form == kForms.end()) throw Error("its form is none of source, spirv and binary");
    SourceUnit main = unit(json, form == kForms.begin());
    ProgramCode code{{main.name, text_at(json, "precision"), std::move(main.source), main.options,
                      main.file.empty() ? place(json, "include_folder") : main.file.parent_path()},
                     main.file,
                     static_cast<ProgramForm>(form - kForms.begin()),
                     texts_at(json, "headers")};
    for (const Json& other : list_at(json, "sources")) code.others.push_back(unit(other, true));
    if (json.contains("link_options")) code.link_options = text_at(json, "link_options");
    return code;
  }

  static LaunchStep step(const Json& json) {
    return {text_at(json, "kernel"), text_at(json, "global"),     text_at(json, "local"),
            text_at(json, "offset"), texts_at(json, "arguments"), json.value("program", std::size_t{0})};
  }

  fs::path folder_;
  std::uint64_t bytes_left_ = physical_memory_bytes() / 4;
};

void write_unit(OrderedJson& json, const SourceUnit& unit, bool is_text, const fs::path& folder) {
  json["name"] = unit.name;
  if (!unit.file.empty()) json["file"] = relative_to(folder, unit.file);
  json["options"] = unit.options;
  if (is_text && !file_holds(unit.file, unit.source)) json["source"] = unit.source;
  if (!is_text && unit.file.empty()) json["code"] = packed(unit.source);
}

void write_program(OrderedJson& json, const ProgramCode& code, const fs::path& folder) {
  const ProgramSource& main = code.main;
  write_unit(json, {main.routine, main.source, main.options, code.file}, code.form == ProgramForm::Source,
             folder);
  if (code.form != ProgramForm::Source) json["form"] = kForms.at(static_cast<std::size_t>(code.form));
  if (code.file.empty() && !main.folder.empty()) json["include_folder"] = relative_to(folder, main.folder);
  if (!main.precision.empty()) json["precision"] = main.precision;
  if (!code.headers.empty()) json["headers"] = code.headers;
  for (const SourceUnit& unit : code.others) write_unit(json["sources"].emplace_back(), unit, true, folder);
  if (code.link_options) json["link_options"] = *code.link_options;
}

void write_step(OrderedJson& json, const LaunchStep& step) {
  if (step.program > 0) json["program"] = step.program;
  json["kernel"] = step.kernel;
  json["global"] = step.global;
  json["local"] = step.local;
  json["offset"] = step.offset;
  json["arguments"] = step.arguments;
}

}  // namespace

std::string launch_json(const Launch& launch, const fs::path& folder) {
  OrderedJson json{{"format", kFormat}, {"version", kVersion}};
  write_program(json, launch.programs.front(), folder);
  write_step(json, launch.steps.front());
  for (std::size_t index = 1; index < launch.steps.size(); ++index)
    write_step(json["then"].emplace_back(), launch.steps[index]);
  for (std::size_t index = 1; index < launch.programs.size(); ++index)
    write_program(json["more_programs"].emplace_back(), launch.programs[index], folder);
  if (!launch.buffers.empty()) json["buffers"] = launch.buffers;
  if (!launch.expected.empty()) json["expected"] = launch.expected;
  if (!launch.captured.empty()) json["captured"] = launch.captured;
  if (launch.tolerance) json["tolerance"] = *launch.tolerance;
  if (!launch.tolerances.empty()) json["tolerances"] = launch.tolerances;
  json["timeout"] = launch.time_limit_seconds;
  if (const auto& origin = launch.origin) {
    json["origin"] = {{"kernel", origin->kernel},
                      {"program_digest", origin->program_digest},
                      {"global", extent_text(origin->sizes.global)},
                      {"local", extent_text(origin->sizes.local)},
                      {"offset", extent_text(origin->sizes.offset)},
                      {"device", origin->device}};
  }
  Texts data;
  for_each_text(launch, [&](const std::string& text) {
    if (file_text_in(text)) json["data_folder"] = relative_to(folder, launch.data_folder);
    if (text.find("data:") == std::string::npos) return;
    const auto used = launch.data.find(std::string(trimmed(text.substr(text.rfind(':') + 1))));
    if (used != launch.data.end() && !data.contains(used->first))
      data[used->first] = packed(used->second.view());
  });
  if (!data.empty()) json["data"] = data;
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Launch launch_from_json(std::string_view json, const fs::path& folder) {
  try {
    return Reader(folder).launch(parse_shallow_json(json));
  } catch (const LaunchError& error) {
    throw Error(error.what());
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw Error(fmt::format("it is not a valid launch: {}", message.substr(message.find("] ") + 2)));
  }
}

}  // namespace clscope
