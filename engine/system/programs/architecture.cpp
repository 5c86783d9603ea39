#include "engine/system/programs/architecture.h"

#include <elf.h>
#include <fmt/format.h>

#include <cstring>
#include <fstream>

namespace clscope {
namespace {

std::string family(unsigned machine) {
  switch (machine) {
    case EM_386:
    case EM_X86_64:
      return "x86";
    case EM_ARM:
    case EM_AARCH64:
      return "Arm";
    case EM_RISCV:
      return "RISC-V";
    case EM_PPC:
    case EM_PPC64:
      return "POWER";
    default:
      return fmt::format("ELF machine {}", machine);
  }
}

std::optional<std::string> architecture_of(const std::filesystem::path& file) {
  // The fields that are read here lie at the same places in a 64-bit header.
  Elf32_Ehdr header{};
  std::ifstream(file, std::ios::binary).read(reinterpret_cast<char*>(&header), sizeof header);
  if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) return std::nullopt;
  return fmt::format("{}-bit {}", header.e_ident[EI_CLASS] == ELFCLASS32 ? 32 : 64, family(header.e_machine));
}

}  // namespace

std::string own_architecture() {
  static const std::string own = architecture_of("/proc/self/exe").value_or("");
  return own;
}

std::optional<std::string> foreign_architecture(const std::filesystem::path& file) {
  const std::string own = own_architecture();
  const std::optional<std::string> other = architecture_of(file);
  return own.empty() || other == own ? std::nullopt : other;
}

}  // namespace clscope
