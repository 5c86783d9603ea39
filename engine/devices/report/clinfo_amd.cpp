// The clinfo that comes with AMD's drivers is another program: a colon follows each label, and a device's
// name comes near the end of its lines.
#include <algorithm>

#include "engine/devices/properties/property_table.h"
#include "engine/devices/properties/spelling.h"
#include "engine/devices/report/clinfo_labels.h"
#include "engine/devices/report/formats.h"
#include "engine/job/error.h"
#include "engine/text/ascii.h"

namespace clscope {
namespace {

// The labels that differ from the other clinfo's by more than their case.
constexpr ClinfoTerm kAmdLabels[] = {
    {"Name", "CL_DEVICE_NAME"},
    {"Vendor", "CL_DEVICE_VENDOR"},
    {"Vendor ID", "CL_DEVICE_VENDOR_ID"},
    {"Version", "CL_DEVICE_VERSION"},
    {"Profile", "CL_DEVICE_PROFILE"},
    {"Extensions", "CL_DEVICE_EXTENSIONS"},
    {"Available", "CL_DEVICE_AVAILABLE"},
    {"Board name", "CL_DEVICE_BOARD_NAME_AMD"},
    {"Device Topology", "CL_DEVICE_TOPOLOGY_AMD"},
    {"Max work items dimensions", "CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS"},
    {"Max work items[0]", "CL_DEVICE_MAX_WORK_ITEM_SIZES"},
    {"Max number of images read arguments", "CL_DEVICE_MAX_READ_IMAGE_ARGS"},
    {"Max number of images write arguments", "CL_DEVICE_MAX_WRITE_IMAGE_ARGS"},
    {"Max read/write image args", "CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS"},
    {"Max image 2D width", "CL_DEVICE_IMAGE2D_MAX_WIDTH"},
    {"Max image 2D height", "CL_DEVICE_IMAGE2D_MAX_HEIGHT"},
    {"Max image 3D width", "CL_DEVICE_IMAGE3D_MAX_WIDTH"},
    {"Max image 3D height", "CL_DEVICE_IMAGE3D_MAX_HEIGHT"},
    {"Max image 3D depth", "CL_DEVICE_IMAGE3D_MAX_DEPTH"},
    {"Max samplers within kernel", "CL_DEVICE_MAX_SAMPLERS"},
    {"Alignment (bits) of base address", "CL_DEVICE_MEM_BASE_ADDR_ALIGN"},
    {"Minimum alignment (bytes) for any datatype", "CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE"},
    {"Single precision floating point capability", "CL_DEVICE_SINGLE_FP_CONFIG"},
    {"Cache type", "CL_DEVICE_GLOBAL_MEM_CACHE_TYPE"},
    {"Cache line size", "CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE"},
    {"Cache size", "CL_DEVICE_GLOBAL_MEM_CACHE_SIZE"},
    {"Constant buffer size", "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE"},
    {"Max pipe arguments", "CL_DEVICE_MAX_PIPE_ARGS"},
    {"Max pipe active reservations", "CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS"},
    {"Max global variable size", "CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE"},
    {"Max global variable preferred total size", "CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE"},
    {"Max on device events", "CL_DEVICE_MAX_ON_DEVICE_EVENTS"},
    {"Max on device queues", "CL_DEVICE_MAX_ON_DEVICE_QUEUES"},
    {"Queue on device max size", "CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE"},
    {"Queue on device preferred size", "CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE"},
    {"SVM capabilities", "CL_DEVICE_SVM_CAPABILITIES"},
    {"Kernel Preferred work group size multiple", "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE"},
    {"Device endianess", "CL_DEVICE_ENDIAN_LITTLE"},
    {"Queue on Host properties", "CL_DEVICE_QUEUE_ON_HOST_PROPERTIES"},
    {"Queue on Device properties", "CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES"},
};

// The lines of Yes or No under a bit field.
constexpr ClinfoTerm kAmdFlags[] = {
    {"Denorms", "CL_FP_DENORM"},
    {"Quiet NaNs", "CL_FP_INF_NAN"},
    {"Round to nearest even", "CL_FP_ROUND_TO_NEAREST"},
    {"Round to zero", "CL_FP_ROUND_TO_ZERO"},
    {"Round to +ve and infinity", "CL_FP_ROUND_TO_INF"},
    {"IEEE754-2008 fused multiply-add", "CL_FP_FMA"},
    {"Coarse grain buffer", "CL_DEVICE_SVM_COARSE_GRAIN_BUFFER"},
    {"Fine grain buffer", "CL_DEVICE_SVM_FINE_GRAIN_BUFFER"},
    {"Fine grain system", "CL_DEVICE_SVM_FINE_GRAIN_SYSTEM"},
    {"Atomics", "CL_DEVICE_SVM_ATOMICS"},
    {"Execute OpenCL kernels", "CL_EXEC_KERNEL"},
    {"Execute native function", "CL_EXEC_NATIVE_KERNEL"},
    {"Out-of-Order", "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE"},
    {"Profiling", "CL_QUEUE_PROFILING_ENABLE"},
};

std::string look_up_amd(std::span<const ClinfoTerm> terms, std::string_view label) {
  const auto found = std::ranges::find_if(
      terms, [&](const ClinfoTerm& term) { return equals_ignoring_case(term.printed, label); });
  return std::string(found == terms.end() ? "" : found->names);
}

std::string name_of(std::string_view label) {
  if (std::string name = look_up_amd(kAmdLabels, label); !name.empty()) return name;
  if (std::string name = look_up_amd(kClinfoLabels, label); !name.empty()) return name;
  // "Native vector width float" spells its property's name.
  std::string name = "CL_DEVICE_";
  for (const char c : label) name += c == ' ' ? '_' : is_letter(c) ? static_cast<char>(c & ~' ') : c;
  return name;
}

std::string raw_spelling(const PropertySpec& spec, std::string_view value) {
  if (spec.kind == PropertyKind::Bool)
    return is_one_of(value, {"Yes", "1", "Little"}) ? "CL_TRUE" : "CL_FALSE";
  if (spec.kind == PropertyKind::Hex && take_suffix(value, "h")) return "0x" + std::string(value);
  return value == "Scratchpad" ? "CL_LOCAL" : raw_spelling_of_plain(spec, value);
}

using Properties = std::vector<Property>;

// A property that the open group has already starts the next one, whichever lines were cut out.
void add_to_last(std::vector<Properties>& groups, Property property) {
  if (groups.empty() || std::ranges::count(groups.back(), property.name, &Property::name) > 0)
    groups.emplace_back();
  groups.back().push_back(std::move(property));
}

class AmdReader {
 public:
  void read(std::string_view line) {
    const std::size_t colon = std::min(line.find(':'), line.size());
    const std::string_view label = trimmed(line.substr(0, colon));
    const std::string value = spelling::cleaned(line.substr(std::min(colon + 1, line.size())));
    const bool has_value = colon < line.size() && !value.empty();
    is_recognised_ |= has_value &&
                      is_one_of(label, {"Number of platforms", "Max compute units", "Board name"}) &&
                      (label != "Board name" || !platforms_.empty());
    const std::string flag = look_up_amd(kAmdFlags, label);
    Property* last = devices_.empty() ? nullptr : &devices_.back().back();
    if (last != nullptr && is_list_ && !flag.empty()) {
      if (value == "Yes") last->value += (last->value.empty() ? "" : " | ") + flag;
    } else if (last != nullptr && label.starts_with("Max work items[") && !label.ends_with("[0]")) {
      if (last->name == "CL_DEVICE_MAX_WORK_ITEM_SIZES") last->value += ' ' + value;
    } else if (const PropertySpec* spec = find_property_spec(name_of(label))) {
      is_list_ = !has_value && spec->kind == PropertyKind::Flags;
      if (has_value || is_list_) add({std::string(spec->name), raw_spelling(*spec, value)});
    }
  }

  std::optional<DeviceReport> finish() {
    if (!is_recognised_) return std::nullopt;
    ClinfoListing listing;
    for (std::size_t i = 0; i < devices_.size(); ++i) {
      const auto platform = std::ranges::find_if(platforms_, [&](const Properties& properties) {
        return std::ranges::count(properties, platform_of_device_[i]) > 0;
      });
      listing.add_device(std::move(devices_[i]), platform == platforms_.end() ? Properties() : *platform);
    }
    return listing.finish();
  }

 private:
  void add(Property property) {
    if (devices_.size() + platforms_.size() > ClinfoListing::kMostEntries)
      throw Error("it lists far too much");
    if (property.name == "CL_PLATFORM_NAME") platform_ = property;
    std::vector<Properties>& groups = property.name.starts_with("CL_PLATFORM_") ? platforms_ : devices_;
    add_to_last(groups, std::move(property));
    platform_of_device_.resize(devices_.size(), platform_);
  }

  std::vector<Properties> platforms_;
  std::vector<Properties> devices_;
  Property platform_;  // the name that came last
  Properties platform_of_device_;
  bool is_list_ = false;
  bool is_recognised_ = false;
};

}  // namespace

std::optional<DeviceReport> read_clinfo_amd(std::string_view text) {
  // What a paste has above the report, such as rocminfo's lines, may have labels such as Name too.
  if (const std::size_t start = text.find("Number of platforms:"); start != std::string_view::npos)
    text.remove_prefix(start);
  AmdReader reader;
  for (const std::string_view line : spelling::pieces(text, "\n")) {
    if (line.starts_with("HSA System Attributes")) break;
    reader.read(line);
  }
  return reader.finish();
}

}  // namespace clscope
