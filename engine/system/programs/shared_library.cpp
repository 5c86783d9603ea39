#include "engine/system/programs/shared_library.h"

#include <dlfcn.h>

#include <sstream>
#include <vector>

#include "engine/job/error.h"
#include "engine/system/files/mapped_file.h"
#include "engine/system/files/paths.h"

namespace clscope {
namespace {

namespace fs = std::filesystem;

// The linker's cache holds each library's full path as a C string.
void add_cached_paths(const std::string& name, std::vector<fs::path>& paths) {
  constexpr const char* kCache = "/etc/ld.so.cache";
  if (std::error_code ignored; !fs::is_regular_file(kCache, ignored)) return;
  const MappedFile cache(kCache);
  const std::string_view bytes = cache.bytes();
  const std::string ending = "/" + name + '\0';
  for (std::size_t at = bytes.find(ending); at != std::string_view::npos; at = bytes.find(ending, at + 1)) {
    const std::size_t start = bytes.find('/', bytes.rfind('\0', at) + 1);
    paths.emplace_back(bytes.substr(start, at + ending.size() - 1 - start));
  }
}

}  // namespace

std::optional<fs::path> find_shared_library(const std::string& name) {
  std::vector<fs::path> candidates;
  if (name.find('/') != std::string::npos) {
    candidates.emplace_back(name);
  } else {
    std::istringstream folders(environment_variable("LD_LIBRARY_PATH").value_or(""));
    for (std::string folder; std::getline(folders, folder, ':');)
      candidates.push_back(fs::path(folder) / name);
    add_cached_paths(name, candidates);
    for (const char* folder :
         {"/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu", "/usr/lib64", "/usr/lib"}) {
      candidates.push_back(fs::path(folder) / name);
    }
  }
  for (const fs::path& candidate : candidates) {
    std::error_code error;
    fs::path file = fs::canonical(candidate, error);
    if (!error && fs::is_regular_file(file, error)) return file;
  }
  return std::nullopt;
}

void* load_symbol(const std::string& library, const char* symbol) {
  void* handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (handle == nullptr) throw Error(dlerror());
  return dlsym(handle, symbol);
}

}  // namespace clscope
