#include "app/recorder/printing.h"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <span>
#include <utility>

#include "app/recorder/output.h"
#include "app/recorder/patching.h"

namespace clscope::recorder {
namespace {

constexpr std::size_t kLongestPiece = 256 << 10;

void printed(std::string_view text) {
  const Time now = file->now();
  if (file->state() != State::Recording || now < file->header().from || now >= file->header().until) return;
  const int users_errno = errno;
  for (std::size_t at = 0; at < text.size(); at += kLongestPiece)
    write(record::Printed{now, text.substr(at, kLongestPiece)});
  errno = users_errno;
}

ssize_t on_write(int descriptor, const void* bytes, std::size_t size) {
  const ssize_t written = ::write(descriptor, bytes, size);
  if (descriptor == STDOUT_FILENO && written > 0)
    printed({static_cast<const char*>(bytes), static_cast<std::size_t>(written)});
  return written;
}

std::size_t on_fwrite(const void* bytes, std::size_t size, std::size_t count, FILE* stream) {
  if (stream == stdout) printed({static_cast<const char*>(bytes), size * count});
  return std::fwrite(bytes, size, count, stream);
}

int on_fputs(const char* text, FILE* stream) {
  if (stream == stdout) printed(text);
  return std::fputs(text, stream);
}

int on_puts(const char* text) {
  printed(text);
  printed("\n");
  return std::puts(text);
}

int on_fputc(int character, FILE* stream) {
  const auto byte = static_cast<char>(character);
  if (stream == stdout) printed({&byte, 1});
  return std::fputc(character, stream);
}

int on_putchar(int character) { return on_fputc(character, stdout); }

int on_vfprintf(FILE* stream, const char* format, va_list values) {
  if (stream == stdout) {
    std::array<char, 16384> text;  // NOLINT(*-member-init): written before it is read
    va_list copy;
    va_copy(copy, values);
    const int length = std::vsnprintf(text.data(), text.size(), format, copy);
    va_end(copy);
    if (length > 0) printed({text.data(), std::min(static_cast<std::size_t>(length), text.size() - 1)});
  }
  return std::vfprintf(stream, format, values);
}

// `Flag` is the further parameter of the fortified functions.
template <class... Flag>
struct Formatted {
  static int vfprintf(FILE* stream, Flag... /*flag*/, const char* format, va_list values) {
    return on_vfprintf(stream, format, values);
  }
  static int vprintf(Flag... /*flag*/, const char* format, va_list values) {
    return on_vfprintf(stdout, format, values);
  }
  static int fprintf(FILE* stream, Flag... /*flag*/, const char* format, ...) {
    va_list values;
    va_start(values, format);
    const int length = on_vfprintf(stream, format, values);
    va_end(values);
    return length;
  }
  static int printf(Flag... /*flag*/, const char* format, ...) {
    va_list values;
    va_start(values, format);
    const int length = on_vfprintf(stdout, format, values);
    va_end(values);
    return length;
  }
};

void* stand_in_for(std::string_view name) {
  const auto address = [](auto function) { return reinterpret_cast<void*>(function); };
  const std::array<std::pair<std::string_view, void*>, 16> stand_ins{{
      {"write", address(on_write)},
      {"fwrite", address(on_fwrite)},
      {"fputs", address(on_fputs)},
      {"puts", address(on_puts)},
      {"fputc", address(on_fputc)},
      {"putc", address(on_fputc)},
      {"_IO_putc", address(on_fputc)},
      {"putchar", address(on_putchar)},
      {"printf", address(Formatted<>::printf)},
      {"fprintf", address(Formatted<>::fprintf)},
      {"vprintf", address(Formatted<>::vprintf)},
      {"vfprintf", address(Formatted<>::vfprintf)},
      {"__printf_chk", address(Formatted<int>::printf)},
      {"__fprintf_chk", address(Formatted<int>::fprintf)},
      {"__vprintf_chk", address(Formatted<int>::vprintf)},
      {"__vfprintf_chk", address(Formatted<int>::vfprintf)},
  }};
  for (const auto& [known, function] : stand_ins) {
    if (name == known) return function;
  }
  return nullptr;
}

// "libpocl" from "/usr/lib/libpocl.so.2".
std::string_view family_of(std::string_view path) {
  path.remove_prefix(path.rfind('/') + 1);
  return path.substr(0, path.find(".so"));
}

constinit std::vector<std::string>* families = nullptr;  // complete before the program makes a call

int patch_library(dl_phdr_info* object, std::size_t size, void* only);

// Where PoCL is built to print at once, as in Debian 13, each kernel's own library calls write.
void* on_pocls_dlsym(void* library, const char* name) {
  link_map* kernel = nullptr;
  if (std::string_view(name).starts_with("_pocl_kernel_") && dlinfo(library, RTLD_DI_LINKMAP, &kernel) == 0)
    dl_iterate_phdr(patch_library, kernel);
  return dlsym(library, name);
}

// Points the library's entries for those functions, in its global offset table, at the stand-ins. `only` is
// the link_map of the one library to patch, or null for all of the drivers'.
int patch_library(dl_phdr_info* object, std::size_t /*size*/, void* only) {
  const std::string_view name = family_of(object->dlpi_name);
  const auto is_its_family = [&](const std::string& family) { return name.starts_with(family); };
  if (only != nullptr ? static_cast<link_map*>(only)->l_addr != object->dlpi_addr
                      : std::ranges::none_of(*families, is_its_family))
    return 0;
  std::array<std::uintptr_t, DT_NUM> dynamic{};
  for (const ElfW(Phdr) & part : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
    if (part.p_type != PT_DYNAMIC) continue;
    for (const auto* entry = reinterpret_cast<const ElfW(Dyn)*>(object->dlpi_addr + part.p_vaddr);
         entry->d_tag != DT_NULL; ++entry) {
      if (entry->d_tag < DT_NUM) dynamic[entry->d_tag] = entry->d_un.d_ptr;
    }
  }
  // The linker has added the load address to these, unless it could not write them.
  const auto address = [&](int tag) {
    return dynamic[tag] + (dynamic[tag] < object->dlpi_addr ? object->dlpi_addr : 0);
  };
  const auto* symbols = reinterpret_cast<const ElfW(Sym)*>(address(DT_SYMTAB));
  const auto* names = reinterpret_cast<const char*>(address(DT_STRTAB));
  for (const auto& [table, bytes] : {std::pair(DT_JMPREL, DT_PLTRELSZ), std::pair(DT_RELA, DT_RELASZ)}) {
    for (const ElfW(Rela) & relocation : std::span(reinterpret_cast<const ElfW(Rela)*>(address(table)),
                                                   dynamic[bytes] / sizeof(ElfW(Rela)))) {
      const ElfW(Sym)& symbol = symbols[ELF64_R_SYM(relocation.r_info)];
      if (symbol.st_name == 0 || symbol.st_shndx != SHN_UNDEF) continue;
      auto* entry = reinterpret_cast<void**>(object->dlpi_addr + relocation.r_offset);
      const std::string_view function = names + symbol.st_name;
      void* stand_in = name == "libpocl" && function == "dlsym" ? reinterpret_cast<void*>(on_pocls_dlsym)
                                                                : stand_in_for(function);
      if (stand_in != nullptr && *entry != stand_in) overwrite(entry, &stand_in, sizeof stand_in);
    }
  }
  return 0;
}

// The driver passes the context's user data to the callback, so the function itself must say whose it is.
constexpr std::size_t kMostCallbacks = 8;
constinit std::array<PrintfCallback, kMostCallbacks> users_callbacks{};
constinit std::size_t callbacks_in_use = 0;

template <std::size_t kSlot>
void on_callback(const char* text, std::size_t length, std::size_t complete, void* user) {
  printed({text, length});
  if (users_callbacks[kSlot] != nullptr) users_callbacks[kSlot](text, length, complete, user);
}

}  // namespace

void watch_printing_of(const std::string& driver_file) {
  if (families == nullptr) families = new std::vector<std::string>;
  if (!family_of(driver_file).empty()) families->emplace_back(family_of(driver_file));
}

void watch_new_libraries() {
  if (families != nullptr) dl_iterate_phdr(patch_library, nullptr);
}

bool is_printing_seen(cl_device_id device) {
  const cl_icd_dispatch& real = driver_of(device);
  if (query_text(real.clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS).find("cl_arm_printf") !=
      std::string::npos)
    return true;
  auto* platform = query<cl_platform_id>(real.clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
  if (platform == nullptr) return false;
  const std::string name = query_text(driver_of(platform).clGetPlatformInfo, platform, CL_PLATFORM_NAME);
  return name == "Portable Computing Language" || name == "NVIDIA CUDA";
}

PrintfCallback recording_callback(PrintfCallback users) {
  constexpr auto kOwn = []<std::size_t... kSlots>(std::index_sequence<kSlots...>) {
    return std::array<PrintfCallback, kMostCallbacks>{on_callback<kSlots>...};
  }
  (std::make_index_sequence<kMostCallbacks>());
  const std::scoped_lock lock(state_mutex);
  for (std::size_t slot = 0; slot < kMostCallbacks; ++slot) {
    if (slot == callbacks_in_use) users_callbacks[callbacks_in_use++] = users;
    if (users_callbacks[slot] == users) return kOwn[slot];
  }
  return users;
}

}  // namespace clscope::recorder
