// A relocatable AMDGPU object, as LLVM's tools read it: code and symbols, but none of the metadata
// that a driver would need to run it.
#include <elf.h>

#include <cstring>

#include "programs/rga/layouts.hpp"

namespace shaderlens::rga {
namespace {

constexpr Elf64_Half amdgpu_machine = 224;
constexpr unsigned char mesa_abi = 66;
constexpr size_t code_alignment = 256;

constexpr Elf64_Half text_section = 1;
constexpr Elf64_Half names_section = 2;

/// LLVM's EF_AMDGPU_MACH values.
Elf64_Word processor_number(const std::string& target) {
  const std::map<std::string, Elf64_Word> numbers = {
      {"gfx803", 0x2a},  {"gfx900", 0x2c},  {"gfx1010", 0x33}, {"gfx1030", 0x36},
      {"gfx1033", 0x39}, {"gfx1100", 0x41}, {"gfx1150", 0x43}, {"gfx1201", 0x4e}};
  if (!numbers.contains(target)) {
    throw Error(Status::WrongUsage, "-b is not supported for " + target);
  }
  return numbers.at(target);
}

/// Gives where the items start.
template <typename Items>
size_t append(std::string& bytes, const Items& items, size_t alignment) {
  const std::span source = std::as_bytes(std::span(items));
  const size_t start = (bytes.size() + alignment - 1) / alignment * alignment;
  bytes.resize(start + source.size());
  std::memcpy(&bytes[start], source.data(), source.size());
  return start;
}

Elf64_Word add_name(std::string& names, const std::string& name) {
  return static_cast<Elf64_Word>(append(names, name + '\0', 1));
}

template <typename Items>
Elf64_Shdr add_section(std::string& file, Elf64_Shdr section, const Items& items) {
  section.sh_offset = append(file, items, section.sh_addralign);
  section.sh_size = file.size() - section.sh_offset;
  return section;
}

}  // namespace

std::string elf_object(const TargetResult& result) {
  std::string code;
  std::string names(1, '\0');
  std::vector<Elf64_Sym> symbols(1);
  for (const Shader& shader : result.shaders) {
    symbols.push_back({.st_name = add_name(names, symbol_of(shader.listing)),
                       .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),
                       .st_shndx = text_section,
                       .st_value = append(code, shader.listing.code, code_alignment),
                       .st_size = code_size(shader.listing)});
  }
  const Elf64_Shdr text{.sh_name = add_name(names, ".text"),
                        .sh_type = SHT_PROGBITS,
                        .sh_flags = SHF_ALLOC | SHF_EXECINSTR,
                        .sh_addralign = code_alignment};
  const Elf64_Shdr strings{
      .sh_name = add_name(names, ".strtab"), .sh_type = SHT_STRTAB, .sh_addralign = 1};
  const Elf64_Shdr table{.sh_name = add_name(names, ".symtab"),
                         .sh_type = SHT_SYMTAB,
                         .sh_link = names_section,
                         .sh_info = 1,
                         .sh_addralign = alignof(Elf64_Sym),
                         .sh_entsize = sizeof(Elf64_Sym)};

  std::string file(sizeof(Elf64_Ehdr), '\0');
  const std::vector<Elf64_Shdr> sections = {{},
                                            add_section(file, text, code),
                                            add_section(file, strings, names),
                                            add_section(file, table, symbols)};
  const Elf64_Ehdr header{.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB,
                                      EV_CURRENT, mesa_abi},
                          .e_type = ET_REL,
                          .e_machine = amdgpu_machine,
                          .e_version = EV_CURRENT,
                          .e_shoff = append(file, sections, alignof(Elf64_Shdr)),
                          .e_flags = processor_number(result.target.name),
                          .e_ehsize = sizeof(Elf64_Ehdr),
                          .e_shentsize = sizeof(Elf64_Shdr),
                          .e_shnum = static_cast<Elf64_Half>(sections.size()),
                          .e_shstrndx = names_section};
  std::memcpy(file.data(), &header, sizeof(header));
  return file;
}

}  // namespace shaderlens::rga
