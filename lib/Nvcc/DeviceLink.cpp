#include "Nvcc/DeviceLink.h"

#include "Driver/Link.h"
#include "Driver/OutputFiles.h"
#include "Nvcc/CudaFile.h"
#include "Nvcc/Embed.h"
#include "Nvcc/HostTools.h"

#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"

namespace vkcc::nvcc {
namespace {

struct FoundUnit {
  std::string Image; ///< the symbol that its object refers to
  unsigned Architecture;
  PackedUnit Packed;
};

class Scanner {
public:
  /// What is no object or archive is left to the host's linker, which may read it as a script.
  Error scanFile(const std::string &Path) {
    const auto File =
        MemoryBuffer::getFile(Path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
    if (!File)
      return createFileError(Path, File.getError());
    if (identify_magic((*File)->getBuffer()) != file_magic::archive)
      return scanObject(**File, Path, /*InLibrary=*/false);
    Error Failure = Error::success();
    const object::Archive Library(**File, Failure);
    if (Failure)
      return createFileError(Path, std::move(Failure));
    for (const object::Archive::Child &Member : Library.children(Failure)) {
      Expected<MemoryBufferRef> Bytes = Member.getMemoryBufferRef();
      if (Error Own =
              Bytes
                  ? scanObject(*Bytes, Path + "(" + Bytes->getBufferIdentifier().str() + ")", true)
                  : Bytes.takeError())
        return Own;
    }
    return Failure ? createFileError(Path, std::move(Failure)) : Error::success();
  }

  std::vector<FoundUnit> take() {
    erase_if(Units, [&](const FoundUnit &Each) { return !Defined.insert(Each.Image).second; });
    return std::move(Units);
  }

private:
  Error scanObject(MemoryBufferRef Bytes, const std::string &Origin, bool InLibrary) {
    if (identify_magic(Bytes.getBuffer()) != file_magic::elf_relocatable)
      return Error::success();
    Expected<std::unique_ptr<object::ObjectFile>> Object =
        object::ObjectFile::createObjectFile(Bytes);
    if (!Object)
      return createFileError(Origin, Object.takeError());
    for (const object::SymbolRef &Symbol : (*Object)->symbols())
      if (const StringRef Name = expectedToOptional(Symbol.getName()).value_or("");
          Name.starts_with(ImagePrefix) &&
          !(expectedToOptional(Symbol.getFlags()).value_or(0) & object::SymbolRef::SF_Undefined))
        Defined.insert(Name);
    for (const object::SectionRef &Section : (*Object)->sections()) {
      if (expectedToOptional(Section.getName()) != UnitSection)
        continue;
      DataExtractor Contents(expectedToOptional(Section.getContents()).value_or(""),
                             /*IsLittleEndian=*/true, 8);
      DataExtractor::Cursor At(0);
      while (At && !Contents.eof(At)) {
        const uint64_t Id = Contents.getU64(At), Architecture = Contents.getU64(At),
                       Size = Contents.getU64(At);
        Units.push_back(
            {(ImagePrefix + utohexstr(Id)).str(),
             unsigned(Architecture),
             {Contents.getBytes(At, alignTo(Size, 8)).take_front(Size).str(), Origin, InLibrary}});
      }
      if (Error Failure = At.takeError())
        return createFileError(Origin, std::move(Failure));
    }
    return Error::success();
  }

  std::vector<FoundUnit> Units;
  StringSet<> Defined;
};

/// The static libraries that -l finds in the directories of -L.
Words staticLibraries(const Job &J) {
  Words Found;
  for (const StringRef Name : J.Libraries)
    for (const std::string &Directory : J.LibraryDirectories) {
      const std::string Path = Directory + (Name.starts_with(":") ? "/" + Name.drop_front().str()
                                                                  : "/lib" + Name.str() + ".a");
      if (sys::fs::exists(Path)) {
        Found.push_back(Path);
        break;
      }
    }
  return Found;
}

Expected<std::string> emitObject(Module &M) {
  const Triple Host(sys::getDefaultTargetTriple());
  std::string Why;
  const Target *Backend = TargetRegistry::lookupTarget(Host, Why);
  if (!Backend)
    return createStringError(Why);
  const std::unique_ptr<TargetMachine> Machine(
      Backend->createTargetMachine(Host, "", "", {}, Reloc::PIC_));
  M.setTargetTriple(Host);
  M.setDataLayout(Machine->createDataLayout());
  SmallString<0> Object;
  raw_svector_ostream OS(Object);
  legacy::PassManager Passes;
  Machine->addPassesToEmitFile(Passes, OS, nullptr, CodeGenFileType::ObjectFile);
  Passes.run(M);
  return Object.str().str();
}

bool addImage(const Job &J, ArrayRef<FoundUnit> Units, Module &To) {
  std::optional<Request> R = deviceRequest(J, Units.front().Packed.Origin);
  if (!R)
    return false;
  LLVMContext Context;
  Diagnostics Diags;
  const std::optional<Translation> Linked =
      linkUnits(map_to_vector<0>(Units, [](const FoundUnit &Each) { return Each.Packed; }), Context,
                R->Passes, Diags);
  Diags.print(errs());
  const auto Variants = Linked ? compileImage(*R, *Linked) : std::nullopt;
  if (!Variants)
    return false;
  GlobalVariable *Image = defineImage(
      To, *Variants, std::ranges::max(Units, {}, &FoundUnit::Architecture).Architecture);
  for (const FoundUnit &Each : Units)
    GlobalAlias::create(GlobalValue::WeakAnyLinkage, Each.Image, Image)
        ->setVisibility(GlobalValue::HiddenVisibility);
  return true;
}

} // namespace

std::optional<bool> linkDevice(const Job &J, const Words &Files, const std::string &Output,
                               bool Always) {
  if (J.DryRun)
    return false;
  const auto Failed = [](Error Failure) {
    return Failure && !complain(toString(std::move(Failure)));
  };
  Scanner Found;
  const Words Libraries = staticLibraries(J);
  for (const std::string &Path : concat<const std::string>(Files, Libraries))
    if (Failed(Found.scanFile(Path)))
      return std::nullopt;
  const std::vector<FoundUnit> Units = Found.take();
  if (Units.empty() && !Always)
    return false;
  LLVMContext Context;
  Module M("device link", Context);
  if (!Units.empty() && !addImage(J, Units, M))
    return std::nullopt;
  Expected<std::string> Object = emitObject(M);
  if (Failed(Object ? writeFiles(OutputFile{Output, std::move(*Object)}) : Object.takeError()))
    return std::nullopt;
  return true;
}

} // namespace vkcc::nvcc
