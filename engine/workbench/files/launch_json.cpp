// A launch as JSON, in both directions. Version 1 is version 2 with one program, one step and no data.
#include <fmt/core.h>
#include <zstd.h>

#include <cereal/external/base64.hpp>

#include "engine/system/memory/pages.h"
#include "engine/text/json_fields.h"
#include "engine/text/pieces.h"
#include "engine/workbench/arguments/array_text.h"
#include "engine/workbench/files/launch_file.h"
#include "engine/workbench/files/source_file.h"

namespace clscope {
namespace {

namespace fs = std::filesystem;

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

// The stored data that some text of the launch names.
Texts used_data(const Launch& launch) {
  Texts data;
  for_each_text(launch, [&](const std::string& text) {
    if (text.find("data:") == std::string::npos) return;
    const auto used = launch.data.find(std::string(trimmed(text.substr(text.rfind(':') + 1))));
    if (used != launch.data.end() && !data.contains(used->first))
      data[used->first] = packed(used->second.view());
  });
  return data;
}

bool names_a_file(const Launch& launch) {
  bool found = false;
  for_each_text(launch, [&](const std::string& text) { found = found || file_text_in(text); });
  return found;
}

void check_numbers(const Launch& launch) {
  for (const LaunchStep& step : launch.steps) {
    if (step.program >= launch.programs.size()) throw Error("a step names a program that it does not have");
  }
  if (launch.time_limit_seconds < 0) throw Error("its timeout is negative");
  if (launch.tolerance.value_or(0) < 0 ||
      std::ranges::any_of(launch.tolerances, [](const auto& named) { return named.second < 0; }))
    throw Error("its tolerance is negative");
}

void describe_step(JsonFields& fields, LaunchStep& step) {
  fields.sparse("program", step.program);
  fields("kernel", step.kernel);
  fields("global", step.global);
  fields("local", step.local);
  fields("offset", step.offset);
  fields("arguments", step.arguments);
}

void describe_origin(JsonFields& fields, CaptureOrigin& origin) {
  const auto sizes = [&](const char* key, Extent& extent) {
    fields.converted(
        key, extent, [](const Extent& given) { return extent_text(given); },
        [](const std::string& text) { return parse_extent(text, "captured size"); });
  };
  fields("kernel", origin.kernel);
  fields("program_digest", origin.program_digest);
  sizes("global", origin.sizes.global);
  sizes("local", origin.sizes.local);
  sizes("offset", origin.sizes.offset);
  fields("device", origin.device);
}

// Paths are stored relative to the launch's folder.
class LaunchFormat {
 public:
  explicit LaunchFormat(fs::path folder) : folder_(std::move(folder)) {}

  Launch read(const Json& json) {
    if (!json.is_object() || json.value("format", "") != kFormat) throw Error("it is not a saved launch");
    const auto version = json.at("version").get<std::int64_t>();
    if (version > kVersion) {
      throw Error(fmt::format("it has version {}, from a newer clscope; this one reads version {}", version,
                              kVersion));
    }
    Launch launch;
    launch.data_folder = resolved(folder_, ".");
    JsonFields fields(json, kMostEntries);
    describe(fields, launch);
    check_numbers(launch);
    if (version == 1) restore_names(launch);
    return launch;
  }

  OrderedJson write(Launch launch) {
    OrderedJson json{{"format", kFormat}, {"version", kVersion}};
    launch.data_folder = names_a_file(launch) ? resolved({}, launch.data_folder) : fs::path();
    JsonFields fields(json);
    describe(fields, launch);
    return json;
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

  SharedBytes unpacked(const std::string& text) {
    const std::string frame = cereal::base64::decode(text);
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

  void describe(JsonFields& fields, Launch& launch) {
    describe_program(fields, launch.programs.front());
    describe_step(fields, launch.steps.front());
    fields.list("then", launch.steps, 1, describe_step);
    fields.list("more_programs", launch.programs, 1,
                [this](JsonFields& part, ProgramCode& code) { describe_program(part, code); });
    fields.sparse("buffers", launch.buffers);
    fields.sparse("expected", launch.expected);
    fields.sparse("captured", launch.captured);
    fields("tolerance", launch.tolerance);
    fields.sparse("tolerances", launch.tolerances);
    fields("timeout", launch.time_limit_seconds);
    if (fields.has("origin")) launch.origin.emplace();
    if (launch.origin)
      fields.object("origin", [&](JsonFields& part) { describe_origin(part, *launch.origin); });
    describe_path(fields, "data_folder", launch.data_folder);
    fields.converted(
        "data", launch.data, [&](const auto&) { return used_data(launch); },
        [this](const Texts& stored) {
          decltype(Launch::data) data;
          for (const auto& [key, text] : stored) data[key] = unpacked(text);
          return data;
        });
  }

  void describe_program(JsonFields& fields, ProgramCode& code) {
    std::string form(code.form == ProgramForm::Source ? "" : kForms.at(static_cast<std::size_t>(code.form)));
    fields.sparse("form", form);
    const auto* known = form.empty() ? kForms.begin() : std::ranges::find(kForms, form);
    if (known == kForms.end()) throw Error("its form is none of source, spirv and binary");
    code.form = static_cast<ProgramForm>(known - kForms.begin());

    SourceUnit main{code.main.routine, std::move(code.main.source), code.main.options, code.file};
    describe_unit(fields, main, code.form == ProgramForm::Source);
    code.file = main.file;
    code.main = {main.name, code.main.precision, std::move(main.source), main.options,
                 main.file.empty() ? code.main.folder : main.file.parent_path()};
    if (code.file.empty()) describe_path(fields, "include_folder", code.main.folder);
    fields.sparse("precision", code.main.precision);
    fields.sparse("headers", code.headers);
    const auto describe_other = [this](JsonFields& part, SourceUnit& unit) {
      describe_unit(part, unit, true);
    };
    if (fields.reads() || !code.others.empty()) fields.list("sources", code.others, 0, describe_other);
    fields("link_options", code.link_options);
  }

  // The launch holds the source unless its file does.
  void describe_unit(JsonFields& fields, SourceUnit& unit, bool is_text) {
    fields("name", unit.name);
    describe_path(fields, "file", unit.file);
    fields("options", unit.options);
    if (fields.reads() || (is_text && !file_holds(unit.file, unit.source))) fields("source", unit.source);
    if (fields.reads() || (!is_text && unit.file.empty())) {
      fields.converted("code", unit.source, packed,
                       [this](const std::string& text) { return std::string(unpacked(text).view()); });
    }
    if (!fields.reads()) return;
    // A source goes by its file's name, so that no question about one file is answered for another.
    unit.name = (unit.file.empty() ? fs::path(unit.name) : unit.file).filename();
    if (!fields.has("source") && !fields.has("code")) unit.source = source_in(unit.file, is_text);
  }

  void describe_path(JsonFields& fields, const char* key, fs::path& path) const {
    fields.converted(
        key, path, [this](const fs::path& whole) { return whole.empty() ? "" : relative_to(folder_, whole); },
        [this](const std::string& stored) { return resolved(folder_, stored); });
  }

  std::string source_in(const fs::path& file, bool is_text) {
    if (file.empty()) throw Error("it has neither a file nor a source");
    std::error_code missing;
    if (fs::exists(file, missing) && !fs::is_regular_file(file, missing))
      throw Error("its source " + file.string() + " is a device, a pipe or a folder, not a file");
    std::string source = is_text ? read_source(file) : open_program(file).main.source;
    spend(source.size());
    return source;
  }

  fs::path folder_;
  std::uint64_t bytes_left_ = physical_memory_bytes() / 4;
};

}  // namespace

std::string launch_json(const Launch& launch, const fs::path& folder) {
  return json_text(LaunchFormat(folder).write(launch));
}

Launch launch_from_json(std::string_view json, const fs::path& folder) {
  try {
    require_shallow_json(json);
    return LaunchFormat(folder).read(parse_json(json));
  } catch (const LaunchError& error) {
    throw Error(error.what());
  } catch (const Json::exception& error) {
    throw Error("it is not a valid launch: " + json_fault(error));
  }
}

}  // namespace clscope
