#include "rewriter/verify/Cubin.h"

#include "rewriter/verify/SymbolNames.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"

namespace fencelint {
namespace {

namespace elf = llvm::ELF;
using Aspect = MachineCode::Aspect;
using Kind = MachineCode::Kind;
using ElfFile = llvm::object::ELF64LEFile;

/// In a symbol's `st_other`: the function is a kernel.
constexpr unsigned entryPointFlag = 0x10;
/// A code section's `sh_info` is a symbol's index, and above these bits a register count.
constexpr unsigned symbolIndexBits = 24;

// `.nv.info` is a list of records: a format, an attribute, and two bytes of value or of size.
constexpr size_t recordHeaderSize = 4;
constexpr uint8_t sizedFormat = 4;
enum Attribute : uint8_t {
  ParameterBank = 0x0a,
  ExternalSymbols = 0x0f,
  FrameSize = 0x11,
  MinStackSize = 0x12,
  MaxStackSize = 0x23,
  RegisterCount = 0x2f,
};

struct Section {
  ElfFile::Elf_Shdr header;
  std::string name;
  std::string bytes; ///< Empty if the section only reserves space.
  MachineCode::Entity owner;

  bool isCode() const { return (header.sh_flags & elf::SHF_EXECINSTR) != 0; }
  bool isRelocations() const {
    return header.sh_type == elf::SHT_REL || header.sh_type == elf::SHT_RELA;
  }
  bool hasPrefix(llvm::StringRef prefix) const { return name.starts_with(prefix); }

  /// Debug information, the tools' notes, and what restates the symbols or the code.
  bool isIrrelevant() const {
    static constexpr llvm::StringLiteral prefixes[] = {
        ".debug_",   ".nv_debug",     ".note.",        ".symtab",   ".strtab",
        ".shstrtab", ".nv.callgraph", ".nv.prototype", ".nv.merc.", ".nv.capmerc."};
    return header.sh_type == elf::SHT_NULL ||
           llvm::any_of(prefixes, [&](llvm::StringRef prefix) { return hasPrefix(prefix); });
  }

  Aspect aspect() const {
    if (isCode())
      return Aspect::Instructions;
    if (hasPrefix(".nv.shared"))
      return Aspect::SharedMemory;
    return hasPrefix(".nv.local") ? Aspect::LocalMemory : Aspect::Data;
  }
};

struct Symbol {
  ElfFile::Elf_Sym entry;
  std::string name;
  Section *section = nullptr;
};

class CubinReader {
public:
  explicit CubinReader(const ElfFile &file) : file(file) {}

  llvm::Expected<MachineCode> read() {
    if (llvm::Error error = loadSections())
      return error;
    if (llvm::Error error = loadSymbols())
      return error;
    findOwners();
    for (size_t index = 0; index < symbols.size(); ++index)
      addSymbol(index);
    for (const Section &section : sections) {
      if (section.isIrrelevant())
        continue;
      if (section.hasPrefix(".nv.info"))
        addAttributes(section);
      else if (!section.isRelocations())
        addContents(section);
      else if (llvm::Error error = addRelocations(section))
        return error;
    }
    return finish();
  }

private:
  llvm::Error loadSections() {
    auto headers = file.sections();
    if (!headers)
      return headers.takeError();
    for (const ElfFile::Elf_Shdr &header : *headers) {
      llvm::Expected<llvm::StringRef> name = file.getSectionName(header);
      if (!name)
        return name.takeError();
      Section &section = sections.emplace_back(header, stableName(*name));
      // With separate compilation these have types of NVIDIA's own, and still no bytes.
      if (header.sh_type == elf::SHT_NOBITS || section.name == ".nv.global" ||
          section.hasPrefix(".nv.shared") || section.hasPrefix(".nv.local"))
        continue;
      auto contents = file.getSectionContents(header);
      if (!contents)
        return contents.takeError();
      section.bytes = llvm::toStringRef(*contents);
    }
    return llvm::Error::success();
  }

  llvm::Error loadSymbols() {
    auto headers = llvm::cantFail(file.sections());
    const auto *table = llvm::find_if(
        headers, [](const auto &header) { return header.sh_type == elf::SHT_SYMTAB; });
    if (table == headers.end())
      return llvm::createStringError("no symbol table");
    auto entries = file.symbols(table);
    if (!entries)
      return entries.takeError();
    llvm::Expected<llvm::StringRef> names = file.getStringTableForSymtab(*table);
    if (!names)
      return names.takeError();
    for (const ElfFile::Elf_Sym &entry : *entries) {
      llvm::Expected<llvm::StringRef> name = entry.getName(*names);
      if (!name)
        return name.takeError();
      if (entry.st_shndx == elf::SHN_XINDEX)
        return llvm::createStringError("too many sections");
      symbols.push_back({entry, stableName(*name), sectionAt(entry.st_shndx)});
    }
    return llvm::Error::success();
  }

  Section *sectionAt(size_t index) {
    return index > 0 && index < sections.size() ? &sections[index] : nullptr;
  }

  /// A function owns its code and the sections that link to it. Any other section stands alone.
  void findOwners() {
    for (Section &section : sections) {
      llvm::StringRef name = section.name;
      section.owner = {name.consume_front(".text.") ? Kind::Function : Kind::Section, name.str()};
    }
    for (const Symbol &symbol : symbols)
      if (symbol.section && symbol.section->isCode() && (symbol.entry.st_other & entryPointFlag))
        symbol.section->owner.first = Kind::Kernel;
    for (Section &section : sections) {
      const Section *linked = section.isCode() ? nullptr : sectionAt(section.header.sh_info);
      if (linked && linked->isCode())
        section.owner = linked->owner;
    }
  }

  /// Says which symbol is meant without its index, which moves when any other comes or goes.
  std::string describeSymbol(size_t index) const {
    if (index >= symbols.size())
      return std::to_string(index);
    const Symbol &symbol = symbols[index];
    return llvm::formatv("{0} {1} {2} {3} {4} {5};", symbol.name,
                         symbol.section ? symbol.section->name : "",
                         uint64_t{symbol.entry.st_value}, uint64_t{symbol.entry.st_size},
                         unsigned{symbol.entry.st_info}, unsigned{symbol.entry.st_other});
  }

  /// The host finds a variable by name, so its place matters as well as its bytes.
  void addSymbol(size_t index) {
    const Symbol &symbol = symbols[index];
    Section *section = symbol.section;
    if (!section || section->isIrrelevant() || symbol.entry.getType() == elf::STT_SECTION ||
        symbol.entry.st_size == 0 || isGeneratedName(symbol.name))
      return;
    if (section->owner.first != Kind::Section) {
      add(section->owner, section->aspect(), describeSymbol(index));
      return;
    }
    MachineCode::Entity variable{Kind::Variable, symbol.name};
    add(variable, Aspect::Addresses, describeSymbol(index));
    size_t size =
        llvm::StringRef(section->bytes).substr(symbol.entry.st_value, symbol.entry.st_size).size();
    if (size == 0)
      return;
    // Move the bytes out, so that a new value is reported once, under the variable's name.
    add(variable, Aspect::Data, section->bytes.substr(symbol.entry.st_value, size));
    section->bytes.replace(symbol.entry.st_value, size, size, '\0');
  }

  void addContents(const Section &section) {
    const ElfFile::Elf_Shdr &header = section.header;
    add(section.owner, section.aspect(),
        llvm::formatv("{0} {1} {2} {3} {4};", section.name, uint32_t{header.sh_type},
                      uint64_t{header.sh_flags}, uint64_t{header.sh_size},
                      uint64_t{header.sh_addralign})
                .str() +
            section.bytes);
    if (section.isCode())
      add(section.owner, Aspect::Registers, std::to_string(header.sh_info >> symbolIndexBits));
  }

  llvm::Error addRelocations(const Section &section) {
    const Section *target = sectionAt(section.header.sh_info);
    if (!target || target->isIrrelevant())
      return llvm::Error::success();
    auto addEach = [&](auto relocations, auto addendOf) -> llvm::Error {
      if (!relocations)
        return relocations.takeError();
      for (const auto &relocation : *relocations)
        add(target->owner, Aspect::Addresses,
            llvm::formatv("{0} {1} {2} {3} {4}", target->name, uint64_t{relocation.r_offset},
                          relocation.getType(false), addendOf(relocation),
                          describeSymbol(relocation.getSymbol(false))));
      return llvm::Error::success();
    };
    if (section.header.sh_type == elf::SHT_REL)
      return addEach(file.rels(section.header), [](const auto &) { return 0; });
    return addEach(file.relas(section.header),
                   [](const auto &relocation) { return int64_t{relocation.r_addend}; });
  }

  void addAttributes(const Section &section) {
    for (llvm::StringRef rest = section.bytes; !rest.empty();) {
      size_t size = recordHeaderSize;
      if (rest.size() >= size && rest[0] == sizedFormat)
        size += llvm::support::endian::read16le(rest.data() + 2);
      addAttribute(section, rest.take_front(size));
      rest = rest.substr(size);
    }
  }

  void addAttribute(const Section &section, llvm::StringRef record) {
    std::string text = record.take_front(recordHeaderSize).str();
    llvm::StringRef value = record.substr(recordHeaderSize);
    auto takeSymbol = [&] {
      size_t index = llvm::support::endian::read32le(value.data());
      value = value.drop_front(sizeof(uint32_t));
      return index;
    };
    const Section *subject = &section;
    Aspect aspect = Aspect::Attributes;
    switch (uint8_t attribute = value.size() < sizeof(uint32_t) ? 0 : record.bytes_begin()[1]) {
    case FrameSize:
    case MinStackSize:
    case MaxStackSize:
    case RegisterCount: {
      aspect = attribute == RegisterCount ? Aspect::Registers : Aspect::LocalMemory;
      size_t index = takeSymbol();
      if (index < symbols.size() && symbols[index].section)
        subject = symbols[index].section;
      // A function's size is part of its description, and is no change in its use of resources.
      text += index < symbols.size() ? symbols[index].name : std::to_string(index);
      break;
    }
    case ParameterBank:
      text += describeSymbol(takeSymbol());
      break;
    case ExternalSymbols:
      while (value.size() >= sizeof(uint32_t))
        text += describeSymbol(takeSymbol());
      break;
    default:
      break;
    }
    add(subject->owner, aspect, text + value.str());
  }

  void add(const MachineCode::Entity &entity, Aspect aspect, std::string fact) {
    facts[entity][aspect].push_back(std::move(fact));
  }

  MachineCode finish() {
    MachineCode code;
    for (auto &[entity, aspects] : facts)
      for (auto &[aspect, list] : aspects) {
        llvm::sort(list);
        std::string &description = code.entities[entity][aspect];
        for (const std::string &fact : list)
          description += std::to_string(fact.size()) + ":" + fact;
      }
    return code;
  }

  const ElfFile &file;
  std::vector<Section> sections;
  std::vector<Symbol> symbols;
  std::map<MachineCode::Entity, std::map<Aspect, std::vector<std::string>>> facts;
};

} // namespace

llvm::Expected<MachineCode> readCubin(llvm::StringRef bytes) {
  llvm::Expected<ElfFile> file = ElfFile::create(bytes);
  if (!file)
    return file.takeError();
  const ElfFile::Elf_Ehdr &header = file->getHeader();
  if (!header.checkMagic() || header.getFileClass() != elf::ELFCLASS64 ||
      header.e_machine != elf::EM_CUDA)
    return llvm::createStringError("not a cubin");
  return CubinReader(*file).read();
}

} // namespace fencelint
