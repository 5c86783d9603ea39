#include "engine/capture/record/symbols.h"

#include <cxxabi.h>
#include <elfutils/libdwfl.h>
#include <fmt/core.h>

#include <filesystem>

namespace clscope::capture {
namespace {

// The library's own search would ask a debuginfod server.
constexpr Dwfl_Callbacks kOwnFileOnly{
    .find_debuginfo = [](auto, auto, auto, auto, auto, auto, auto, auto) { return -1; },
    .section_address = nullptr};

// Without its parameters.
std::string demangled(const char* name) {
  const std::unique_ptr<char, decltype(&std::free)> plain(
      std::string_view(name).starts_with("_Z") ? abi::__cxa_demangle(name, nullptr, nullptr, nullptr)
                                               : nullptr,
      std::free);
  std::string text = plain ? plain.get() : name;
  constexpr std::string_view kAnonymous = "(anonymous namespace)::";
  while (text.find(kAnonymous) != std::string::npos) text.erase(text.find(kAnonymous), kAnonymous.size());
  return text.substr(0, text.find_first_of("(@"));
}

}  // namespace

const Symbols::Module& Symbols::module_at(const std::string& path) {
  const auto [place, is_new] = modules_.try_emplace(path);
  Module& found = place->second;
  if (std::error_code ignored; is_new && std::filesystem::is_regular_file(path, ignored)) {
    found.session.reset(dwfl_begin(&kOwnFileOnly), dwfl_end);
    found.module = dwfl_report_elf(found.session.get(), path.c_str(), path.c_str(), -1, 0, true);
    dwfl_report_end(found.session.get(), nullptr, nullptr);
  }
  return found;
}

void Symbols::name(Frame& frame) {
  Dwfl_Module* module = module_at(frame.module).module;
  const Dwarf_Addr call = frame.offset - 1;  // the return address may belong to the next line
  GElf_Off within = 0;
  GElf_Sym symbol{};
  const char* function = dwfl_module_addrinfo(module, call, &within, &symbol, nullptr, nullptr, nullptr);
  if (function != nullptr && within < symbol.st_size) frame.function = function;
  frame.function = demangled(frame.function.c_str());
  int line = 0;
  if (const char* file =
          dwfl_lineinfo(dwfl_module_getsrc(module, call), nullptr, &line, nullptr, nullptr, nullptr))
    frame.place = fmt::format("{}:{}", std::filesystem::path(file).filename().string(), line);
}

}  // namespace clscope::capture
