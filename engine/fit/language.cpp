#include "engine/fit/language.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "engine/devices/properties/spelling.h"
#include "engine/opencl/build_options.h"
#include "engine/text/ascii.h"

namespace clscope::fit {
namespace {

// The first row whose start a word has says what the word needs: any one of its extensions and features.
struct WordNeed {
  std::string_view start;
  std::string_view any_of;
};

constexpr std::string_view kSubGroups = "cl_khr_subgroups cl_intel_subgroups";
constexpr std::string_view kCollectives = "__opencl_c_work_group_collective_functions";
constexpr WordNeed kWordNeeds[] = {
    {"sub_group_shuffle_up", "cl_khr_subgroup_shuffle_relative"},
    {"sub_group_shuffle_down", "cl_khr_subgroup_shuffle_relative"},
    {"sub_group_shuffle", "cl_khr_subgroup_shuffle"},
    {"sub_group_ballot", "cl_khr_subgroup_ballot"},
    {"sub_group_clustered_reduce", "cl_khr_subgroup_clustered_reduce"},
    {"sub_group_non_uniform_reduce", "cl_khr_subgroup_non_uniform_arithmetic"},
    {"sub_group_non_uniform_scan", "cl_khr_subgroup_non_uniform_arithmetic"},
    {"sub_group_elect", "cl_khr_subgroup_non_uniform_vote"},
    {"sub_group_", kSubGroups},
    {"get_sub_group_", kSubGroups},
    {"get_num_sub_groups", kSubGroups},
    {"get_max_sub_group_size", kSubGroups},
    {"intel_sub_group_", "cl_intel_subgroups"},
    {"amd_bitalign", "cl_amd_media_ops"},
    {"amd_bytealign", "cl_amd_media_ops"},
    {"amd_bfe", "cl_amd_media_ops2"},
    {"work_group_reduce_", kCollectives},
    {"work_group_scan_", kCollectives},
    {"work_group_broadcast", kCollectives},
    {"work_group_all", kCollectives},
    {"work_group_any", kCollectives},
    {"read_pipe", "__opencl_c_pipes"},
    {"write_pipe", "__opencl_c_pipes"},
    {"enqueue_kernel", "__opencl_c_device_enqueue"},
    {"to_global", "__opencl_c_generic_address_space"},
    {"to_local", "__opencl_c_generic_address_space"},
    {"read_write image", "__opencl_c_read_write_images"},
    {"write_only image3d_t", "cl_khr_3d_image_writes"},
    {"atomic_long", "cl_khr_int64_base_atomics"},
    {"atomic_ulong", "cl_khr_int64_base_atomics"},
};

// OpenCL 1.1 made these part of the language, and compilers pass over the pragmas for printf.
bool is_always_there(std::string_view extension) {
  return extension == "all" || extension == "cl_khr_byte_addressable_store" ||
         extension.ends_with("_printf") ||
         (extension.starts_with("cl_khr_") && extension.find("_int32_") != std::string_view::npos);
}

Known has(const Verdict& verdict, std::string_view name) {
  if (name.starts_with("__")) return verdict.has_feature(name);
  const Known listed = verdict.has_extension(name);
  if (name == "cl_khr_fp64" && verdict.reports("CL_DEVICE_DOUBLE_FP_CONFIG"))
    return listed == true || verdict.device().text("CL_DEVICE_DOUBLE_FP_CONFIG").starts_with("CL_FP_");
  const bool is_in_core =
      name == "cl_khr_subgroups" && verdict.device().number("CL_DEVICE_MAX_NUM_SUB_GROUPS") > 0U;
  return is_in_core ? true : listed;
}

void require_any(std::string_view names, const std::string& need, Verdict& verdict) {
  const std::vector<std::string_view> choices = spelling::pieces(names);
  Known found = false;
  for (const std::string_view name : choices) found = either(found, has(verdict, name));
  verdict.require(found, need, choices.front());
}

// "OpenCL C 1.2" is all that a device of OpenCL 3.0 says there, whatever else it has.
Known has_language(const Verdict& verdict, ComputeVersion wanted) {
  std::string_view newest = verdict.device().text("CL_DEVICE_OPENCL_C_VERSION");
  take_prefix(newest, "OpenCL C ");
  const std::optional<ComputeVersion> stated = spelling::version(newest.substr(0, 3));
  if (stated >= wanted) return true;
  if (wanted.major >= 3) return verdict.has_opencl(wanted);
  for (const std::string_view word :
       spelling::pieces(verdict.device().text("CL_DEVICE_OPENCL_C_ALL_VERSIONS"), " :")) {
    if (spelling::whole_number(word).value_or(0) >> 12U == (wanted.major << 10U | wanted.minor)) return true;
  }
  if (verdict.reports("CL_DEVICE_OPENCL_C_ALL_VERSIONS") || verdict.has_opencl(wanted) == false) return false;
  return stated && verdict.has_opencl({3, 0}) == false ? Known(false) : std::nullopt;
}

void check_standard(const ProgramSource& source, Verdict& verdict) {
  const std::vector<std::string> standards = option_values(source.options, {"-cl-std="});
  if (standards.empty()) return;
  const std::string need = fmt::format("{} is built with -cl-std={}", source.routine, standards.back());
  const auto version = spelling::version(
      std::string_view(standards.back()).substr(std::min<std::size_t>(standards.back().size(), 2)));
  if (version) {
    verdict.require(has_language(verdict, *version), need, "OpenCL C " + version->text());
  } else {
    require_any("cl_ext_cxx_for_opencl", need, verdict);
  }
}

void check_type(Scalar scalar, const std::string& program, Verdict& verdict) {
  if (scalar == Scalar::Double) require_any("cl_khr_fp64 cl_amd_fp64", program + " uses double", verdict);
  if (scalar == Scalar::Half) require_any("cl_khr_fp16", program + " computes with half", verdict);
  if ((scalar == Scalar::Long || scalar == Scalar::ULong) &&
      verdict.device().text("CL_DEVICE_PROFILE") == "EMBEDDED_PROFILE")
    require_any("cles_khr_int64", program + " uses 64-bit integers", verdict);
}

void check_word(std::string_view word, const std::string& program, Verdict& verdict) {
  const std::string need = fmt::format("{} uses {}", program, word);
  const auto* row =
      std::ranges::find_if(kWordNeeds, [&](const WordNeed& each) { return word.starts_with(each.start); });
  if (row != std::end(kWordNeeds)) require_any(row->any_of, need, verdict);
  if (image_type_named(word) && word.ends_with("_t"))
    verdict.require(verdict.is_true("CL_DEVICE_IMAGE_SUPPORT"), program + " uses images", "image support");
  if (word == "printf" || word == "popcount")
    verdict.require(has_language(verdict, {1, 2}), need, "OpenCL C 1.2");
  if (word == "asm" || word.starts_with("__asm"))
    verdict.doubt(program + " has inline assembly, which only its own maker's compiler takes");
  if (!take_prefix(word, "convert_")) take_prefix(word, "as_");
  if (const auto type = cl_type_named(word.substr(0, word.find('_'))); type && !word.starts_with("half_"))
    check_type(type->scalar, program, verdict);
}

}  // namespace

Symbols macros_of(const DeviceInfo& device, std::string_view options) {
  std::vector<std::string> names = device.extensions;
  if (options.find("-cl-std=CL3") != std::string_view::npos) {
    for (const std::string_view word : spelling::pieces(device.text("CL_DEVICE_OPENCL_C_FEATURES")))
      names.emplace_back(word.substr(0, word.find(':')));
  }
  if (device.has_extension("cl_nv_compiler_options")) names.emplace_back("__NV_CL_C_VERSION");
  if (device.text("CL_DEVICE_PROFILE") == "EMBEDDED_PROFILE") names.emplace_back("__EMBEDDED_PROFILE__");
  return compiler_macros(device.text("CL_DEVICE_VERSION"), options,
                         device.text("CL_DEVICE_IMAGE_SUPPORT") != "CL_FALSE", names);
}

void check_source(const ProgramSource& source, const SourceNeeds& needs, Verdict& verdict) {
  const std::string& program = source.routine;
  if (verdict.is_true("CL_DEVICE_COMPILER_AVAILABLE") == false) verdict.refuse("The device has no compiler");
  check_standard(source, verdict);
  if (!needs.stop.empty()) {
    const std::string reason = fmt::format("With this device's macros, {} stops at {}", program, needs.stop);
    verdict.reports("CL_DEVICE_EXTENSIONS") ? verdict.refuse(reason)
                                            : verdict.doubt(reason + ", but the report lists no extensions");
  }
  if (!needs.doubt.empty()) verdict.doubt(fmt::format("Not all of {} is known: {}", program, needs.doubt));
  for (const std::string& word : needs.words) check_word(word, program, verdict);
  for (const std::string& extension : needs.enabled) {
    const bool is_said = std::ranges::any_of(verdict.fit().obstacles, [&](const std::string& reason) {
      return reason.starts_with(program) && reason.ends_with(extension + ".");
    });
    if (!is_said && !is_always_there(extension))
      require_any(extension, program + " enables an extension by #pragma", verdict);
  }
  for (const auto& [name, bytes] : needs.constants) {
    constexpr std::uint64_t kLeastConstantLimit = 1024;
    if (bytes <= kLeastConstantLimit) continue;
    verdict.require_at_most(
        bytes, "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE",
        fmt::format("{} has {} of constant memory in {}", program, exact_bytes(bytes), name));
  }
}

void check_spirv(const ProgramSource& module, Verdict& verdict) {
  constexpr std::uint32_t kHeaderWords = 5, kOpCapability = 0x20011, kFloat16 = 9, kFloat64 = 10,
                          kImageBasic = 13;
  std::vector<std::uint32_t> words(std::max<std::size_t>(module.source.size() / 4, kHeaderWords));
  std::memcpy(words.data(), module.source.data(), module.source.size() / 4 * 4);
  const std::string wanted = fmt::format("SPIR-V_{}.{}", words[1] >> 16U & 0xFFU, words[1] >> 8U & 0xFFU);
  Known takes = either(verdict.has_opencl({2, 1}), verdict.has_extension("cl_khr_il_program")) == false
                    ? Known(false)
                    : std::nullopt;
  if (verdict.reports("CL_DEVICE_IL_VERSION")) {
    takes = std::ranges::any_of(
        spelling::pieces(verdict.device().text("CL_DEVICE_IL_VERSION")),
        [&](std::string_view own) { return own.starts_with("SPIR-V_") && own >= wanted; });
  }
  verdict.require(takes, module.routine + " is SPIR-V", wanted);
  for (std::size_t at = kHeaderWords; at + 1 < words.size() && words[at] == kOpCapability; at += 2) {
    const std::uint32_t capability = words[at + 1];
    check_word(capability == kFloat16      ? "half"
               : capability == kFloat64    ? "double"
               : capability == kImageBasic ? "image2d_t"
                                           : "",
               module.routine, verdict);
  }
  verdict.doubt(module.routine + " is SPIR-V, whose own local and constant memory is not read");
}

}  // namespace clscope::fit
