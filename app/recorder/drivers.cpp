#include "app/recorder/drivers.h"

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <cstring>

#include "app/recorder/output.h"
#include "app/recorder/printing.h"
#include "app/recorder/small_files.h"
#include "engine/capture/format/variables.h"

namespace clscope::recorder {

constinit std::array<Driver, kMostDrivers> drivers;

namespace {

constinit bool taking_over = false;

const cl_icd_dispatch* table_of(const void* handle) {
  return *static_cast<const cl_icd_dispatch* const*>(handle);
}

// An older driver's table ends sooner.
std::size_t table_bytes(cl_platform_id platform) {
  const std::string version =
      query_text(table_of(platform)->clGetPlatformInfo, platform, CL_PLATFORM_VERSION);
  if (version < "OpenCL 1.2") return offsetof(cl_icd_dispatch, clCreateSubDevicesEXT);
  if (version < "OpenCL 2.0") return offsetof(cl_icd_dispatch, clGetDeviceIDsFromD3D11KHR);
  if (version < "OpenCL 2.1") return offsetof(cl_icd_dispatch, clGetKernelSubGroupInfoKHR);
  if (version < "OpenCL 2.2") return offsetof(cl_icd_dispatch, clSetProgramReleaseCallback);
  return version < "OpenCL 3.0" ? offsetof(cl_icd_dispatch, clCreateBufferWithProperties)
                                : sizeof(cl_icd_dispatch);
}

// A driver's further tables are as long as its platform's.
constinit std::array<std::size_t, kMostDrivers> lengths{};

const cl_icd_dispatch& take_over(const cl_icd_dispatch* table, std::size_t bytes) {
  const std::scoped_lock lock(state_mutex);
  for (std::size_t slot = 0; slot < kMostDrivers; ++slot) {
    if (drivers[slot].table == nullptr) {
      lengths[slot] = bytes;
      take_over_table(slot, *const_cast<cl_icd_dispatch*>(table), bytes);
      drivers[slot].table = table;
    }
    if (drivers[slot].table == table) return drivers[slot].real;
  }
  return *table;
}

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string file_holding(const void* address) {
  Dl_info object{};
  return dladdr(address, &object) != 0 && object.dli_fname != nullptr ? object.dli_fname : "";
}

bool is_folder(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

std::string library_in(const std::string& icd) {
  const std::string text = read_small_file(icd).value_or("");
  return {text.begin(), std::ranges::find(text, '\n')};
}

// A loader in a prefix of its own, as conda's is, has its own folder.
std::string default_folder(const void* loader) {
  if (std::string chosen = variable("OPENCL_VENDOR_PATH"); !chosen.empty()) return chosen;
  const std::string path = file_holding(loader);
  const std::string own = path.substr(0, path.rfind('/') + 1) + "../etc/OpenCL/vendors";
  return path.find("/libOpenCL.so") != std::string::npos && is_folder(own) ? own : "/etc/OpenCL/vendors";
}

std::vector<std::string> libraries_in(const std::string& folder, bool sorted) {
  std::vector<std::string> names;
  if (DIR* listing = opendir(folder.c_str())) {
    while (const dirent* entry = readdir(listing)) names.emplace_back(entry->d_name);
    closedir(listing);
  }
  std::erase_if(names, [](const std::string& name) { return !name.ends_with(".icd"); });
  if (sorted) std::ranges::sort(names);
  for (std::string& name : names) name = library_in(folder + name);
  return names;
}

// In the loader's order, since programs choose a platform by its place.
std::vector<std::string> users_libraries(const void* loader, bool sorted) {
  std::vector<std::string> libraries;
  if (file_holding(&drivers).find(kFilenamesMark) != std::string::npos) {
    const std::string listed = variable(kFilenamesVariable) + ':';
    for (std::size_t start = 0, end = 0; start < listed.size(); start = end + 1) {
      end = listed.find(':', start);
      libraries.push_back(listed.substr(start, end - start));
    }
  }
  const std::string vendors = variable(kVendorsVariable);
  const std::string folder = (is_folder(vendors) ? vendors : default_folder(loader)) + '/';
  if (!vendors.empty() && !is_folder(vendors)) {
    std::string library = vendors;
    if (vendors.ends_with(".icd")) library = library_in(folder + vendors);
    libraries.push_back(library.empty() ? library_in(vendors) : library);
  } else {
    std::ranges::copy(libraries_in(folder, sorted), std::back_inserter(libraries));
  }
  std::erase(libraries, "");
  return libraries;
}

void load(const std::string& library, LoadedDrivers& loaded) {
  using Finder = void* (*)(const char*);
  void* handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (handle == nullptr) return;
  const auto find = reinterpret_cast<Finder>(dlsym(handle, "clGetExtensionFunctionAddress"));
  if (find == nullptr || std::ranges::count(loaded.extension_finders, find) > 0) return;
  if (file_holding(reinterpret_cast<void*>(find)) == file_holding(&drivers)) return;
  void* entry = find("clIcdGetPlatformIDsKHR");
  if (entry == nullptr) entry = dlsym(handle, "clIcdGetPlatformIDsKHR");
  const auto list = reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(entry);
  cl_uint count = 0;
  if (list == nullptr || list(0, nullptr, &count) != CL_SUCCESS || count == 0) return;
  std::vector<cl_platform_id> platforms(count);
  if (list(count, platforms.data(), nullptr) != CL_SUCCESS) return;
  std::erase(platforms, nullptr);
  loaded.extension_finders.push_back(find);
  loaded.platforms.insert(loaded.platforms.end(), platforms.begin(), platforms.end());
  if (taking_over) watch_printing_of(file_holding(reinterpret_cast<void*>(find)));
}

}  // namespace

const cl_icd_dispatch& driver_of(const void* handle) {
  const cl_icd_dispatch* table = table_of(handle);
  for (const Driver& driver : drivers) {
    if (driver.table.load(std::memory_order_acquire) == table) return driver.real;
  }
  const Driver* parent = this_thread.inside;
  return parent == nullptr ? *table : take_over(table, lengths[parent - drivers.data()]);
}

const LoadedDrivers& load_drivers(const void* loader, bool sorted) {
  static const auto* const loaded = [&] {
    taking_over = start_output();
    auto* found = new LoadedDrivers;
    for (const std::string& library : users_libraries(loader, sorted)) load(library, *found);
    // pyopencl's loader also lists the drivers in its own folder, whatever the variables say.
    LoadedDrivers all = *found;
    if (const std::string home = variable("PYOPENCL_HOME"); taking_over && !home.empty()) {
      for (const std::string& library : libraries_in(home + "/.libs/", false))
        load(home + "/.libs/" + library, all);
    }
    dlerror();  // as the loader would have left it
    if (!taking_over) return found;
    // Only now, since a driver that is layered on another may copy that one's table as it starts.
    std::vector<std::size_t> bytes;
    for (cl_platform_id platform : all.platforms) bytes.push_back(table_bytes(platform));
    for (std::size_t index = 0; index < bytes.size(); ++index)
      take_over(table_of(all.platforms[index]), bytes[index]);
    return found;
  }();
  return *loaded;
}

cl_int answer(const void* bytes, std::size_t size, std::size_t room, void* value, std::size_t* needed) {
  if (value != nullptr && room < size) return CL_INVALID_VALUE;
  if (value != nullptr && size > 0) std::memcpy(value, bytes, size);
  if (needed != nullptr) *needed = size;
  return CL_SUCCESS;
}

}  // namespace clscope::recorder
