#include "Frontend/ShortMacros.h"

#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/FileSystem.h"

namespace vkcc {
namespace {

std::string realPath(StringRef Path) {
  SmallString<256> Real;
  return sys::fs::real_path(Path, Real) ? "" : Real.str().str();
}

class Hider : public clang::PPCallbacks {
public:
  Hider(clang::Preprocessor &Macros, StringRef OwnHeaders)
      : Macros(Macros), OwnHeaders(realPath(OwnHeaders) + "/") {}

  void MacroDefined(const clang::Token &Name, const clang::MacroDirective *) override {
    if (clang::IdentifierInfo *Short = Name.getIdentifierInfo();
        Short->getLength() <= 2 && isUpper(Short->getName().front()))
      Names.insert(Short);
  }

  void LexedFileChanged(clang::FileID File, LexedFileChangeReason Reason,
                        clang::SrcMgr::CharacteristicKind, clang::FileID Before,
                        clang::SourceLocation Place) override {
    if (Reason == LexedFileChangeReason::ExitFile && Before == Outermost)
      restore();
    else if (Reason == LexedFileChangeReason::EnterFile && Hidden.empty() && !Names.empty() &&
             isOwn(File))
      hide(File, Place);
  }

private:
  bool isOwn(clang::FileID File) const {
    const auto Entry = Macros.getSourceManager().getFileEntryRefForID(File);
    return Entry && realPath(Entry->getName()).starts_with(OwnHeaders);
  }

  void hide(clang::FileID File, clang::SourceLocation Place) {
    Outermost = File;
    for (clang::IdentifierInfo *Name : Names)
      if (clang::MacroInfo *Definition = Macros.getMacroInfo(Name)) {
        Hidden.emplace_back(Name, Definition);
        Macros.appendMacroDirective(Name, new (Macros.getPreprocessorAllocator())
                                              clang::UndefMacroDirective(Place));
      }
  }

  void restore() {
    for (const auto &[Name, Definition] : std::exchange(Hidden, {}))
      Macros.appendDefMacroDirective(Name, Definition);
  }

  clang::Preprocessor &Macros;
  const std::string OwnHeaders;
  SmallSetVector<clang::IdentifierInfo *, 8> Names;
  SmallVector<std::pair<clang::IdentifierInfo *, clang::MacroInfo *>> Hidden;
  clang::FileID Outermost;
};

} // namespace

void hideShortMacros(clang::Preprocessor &Macros, StringRef OwnHeaders) {
  Macros.addPPCallbacks(std::make_unique<Hider>(Macros, OwnHeaders));
}

} // namespace vkcc
