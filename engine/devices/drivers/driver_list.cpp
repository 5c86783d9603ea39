#include "engine/devices/drivers/driver_list.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/devices/drivers/icd_loader.h"
#include "engine/devices/properties/spelling.h"
#include "engine/job/error.h"
#include "engine/system/files/mapped_file.h"
#include "engine/system/files/paths.h"
#include "engine/system/programs/shared_library.h"
#include "engine/text/ascii.h"

namespace clscope {
namespace {

namespace fs = std::filesystem;

// Vendors' libraries that are often installed without their .icd file. No simulator belongs here.
constexpr const char* kKnownLibraries[] = {
    "libnvidia-opencl.so.1",
    "/usr/local/nvidia/lib64/libnvidia-opencl.so.1",
    "libamdocl64.so",
    "/opt/rocm/lib/libamdocl64.so",
    "/opt/rocm/opencl/lib/libamdocl64.so",
    "/usr/lib/x86_64-linux-gnu/intel-opencl/libigdrcl.so",
    "/usr/local/lib/intel-opencl/libigdrcl.so",
    "libMaliOpenCL.so.1",
    "libmali.so.1",
};

// "libpocl" from "/usr/lib/libpocl.so.2".
std::string family(const std::string& library) {
  const std::string name = fs::path(library).filename();
  return name.substr(0, name.find(".so"));
}

void add_library(DriverList& list, Driver driver) {
  driver.file = find_shared_library(driver.library).value_or("");
  if (driver.name.empty()) driver.name = fs::path(driver.library).filename();
  driver.name = spelling::cleaned(driver.name);
  const auto known = std::ranges::find_if(
      list.drivers, [&](const Driver& other) { return !driver.file.empty() && other.file == driver.file; });
  if (known == list.drivers.end()) {
    list.drivers.push_back(std::move(driver));
  } else if (known->icd.empty()) {
    known->icd = driver.icd;
  }
}

// ocl-icd takes all of the first line for the library's name, and Khronos's loader all but a last line feed.
void check_spelling(DriverList& list, const Driver& driver, std::string_view text) {
  take_suffix(text, "\n");
  if (text == driver.library) return;
  const std::string_view line = text.substr(0, text.find('\n'));
  const std::string_view fault = line == driver.library ? "has more than one line"
                                 : line.ends_with('\r') ? "ends in CR LF, as on Windows"
                                 : line.starts_with(driver.library)
                                     ? "has a blank after the library's name"
                                     : "has something before the library's name";
  list.problems.push_back(
      {driver.name,
       fmt::format(
           "The file {}, so {} cannot find the library. clscope uses the driver anyway; {} do not see it.",
           fault, line == driver.library ? "Khronos's ICD loader" : "the ICD loader",
           line == driver.library ? "programs on that loader" : "other programs"),
       fmt::format("Make \"{}\" the whole of {}, with a plain line feed after it.",
                   spelling::cleaned(driver.library), driver.icd.string())});
}

// A loader that reads the variable needs no .icd file, and one that does not sees nothing of such a driver.
void check_filenames(DriverList& list) {
  for (const Driver& driver : list.drivers) {
    if (!driver.in_filenames || !driver.icd.empty() || driver.file.empty()) continue;
    list.problems.push_back(
        {driver.name,
         "Only OCL_ICD_FILENAMES names this driver. clscope and Khronos's ICD loader, which comes with CUDA "
         "and "
         "oneAPI, use it; programs on ocl-icd, the loader of most distributions, do not see it.",
         fmt::format("To show it to every program, put \"{}\" into an .icd file in {}.",
                     spelling::cleaned(driver.library), kSystemVendorsFolder),
         true});
  }
}

void add_icd_file(DriverList& list, const fs::path& icd) {
  const std::string name = spelling::cleaned(icd.filename().string());
  try {
    if (std::error_code ignored; fs::exists(icd, ignored) && !fs::is_regular_file(icd, ignored)) {
      throw Error("it is not a file");
    }
    const std::string text = read_file(icd);
    std::string_view unmarked = text;
    take_prefix(unmarked, "\xEF\xBB\xBF");
    const std::vector<std::string_view> lines = spelling::pieces(unmarked, "\n");
    if (lines.empty()) throw Error("it is empty, so it names no library");
    const Driver driver{.name = name, .library = std::string(lines.front()), .icd = icd};
    add_library(list, driver);
    if (find_shared_library(driver.library)) check_spelling(list, driver, text);
  } catch (const Error& error) {
    const bool locked = std::string_view(error.what()).ends_with("Permission denied");
    list.problems.push_back(
        {name, fmt::format("The file cannot be used: {}.", error.what()),
         locked ? fmt::format("Run \"sudo chmod a+r {}\".", icd.string())
                : fmt::format("Reinstall the driver that owns {}, or delete that file.", icd.string())});
  }
}

void add_folder(DriverList& list, const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    if (entry->path().extension() == ".icd") files.push_back(entry->path());
  }
  std::ranges::sort(files);
  for (const fs::path& file : files) add_icd_file(list, file);
  if (!files.empty()) return;
  list.problems.push_back(
      {folder, fmt::format("{}{}.", kNothingRegistered, error ? " (" + error.message() + ")" : ""),
       "Install your GPU's OpenCL driver (nvidia-opencl-icd, intel-opencl-icd, "
       "mesa-opencl-icd or AMD's ROCm), "
       "or pocl-opencl-icd to use the CPU."});
}

void add_unregistered(DriverList& list) {
  for (const char* library : kKnownLibraries) {
    const bool registered = std::ranges::any_of(list.drivers, [&](const Driver& other) {
      return !other.file.empty() && family(other.library) == family(library);
    });
    if (!registered && find_shared_library(library))
      add_library(list, {.library = library, .unregistered = true});
  }
}

}  // namespace

DriverList find_drivers(std::string vendors) {
  DriverList list;
  const LoaderVariables variables = loader_variables();
  if (vendors.empty()) {
    vendors = variables.vendors;
    for (const std::string_view library : spelling::pieces(variables.filenames, ":")) {
      add_library(list, {.library = std::string(library), .in_filenames = true});
    }
  }
  const fs::path folder = environment_variable("OPENCL_VENDOR_PATH").value_or(kSystemVendorsFolder);
  std::error_code ignored;
  if (vendors.empty()) {
    add_folder(list, folder);
    add_unregistered(list);
  } else if (vendors.ends_with(".icd") && !fs::is_directory(vendors, ignored)) {
    add_icd_file(list, fs::exists(folder / vendors, ignored) ? folder / vendors : fs::path(vendors));
  } else if (fs::is_directory(vendors, ignored) ||
             (vendors.find(".so") == std::string::npos && !fs::exists(vendors, ignored))) {
    add_folder(list, vendors);
  } else {
    add_library(list, {.library = vendors});
  }
  check_filenames(list);
  return list;
}

}  // namespace clscope
