#include "Frontend/CudaSyntax.h"

#include "clang/AST/Attr.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/ParsedAttr.h"

namespace vkcc {
namespace {

namespace tok = clang::tok;

/// Keeps the line ends, and the backslashes that continue a macro.
void blank(char *First, char *End) {
  std::replace_if(First, End, [](char C) { return C != '\n' && C != '\r' && C != '\\'; }, ' ');
}

/// Writes `With` over the blanks from `First` on.
void overwrite(char *First, const char *End, StringRef With) {
  const StringRef Room(First, End - First);
  if (const size_t At = Room.find(std::string(With.size(), ' ')); At != StringRef::npos)
    copy(With, First + At);
}

/// Moves the brackets from `First` to `End` together.
void joinBrackets(char *First, char *End) {
  const char Bracket = *First;
  const size_t Count = std::count(First, End, Bracket);
  if (std::any_of(First, End, [&](char C) { return C != Bracket && C != ' ' && C != '\t'; }))
    return;
  std::fill(std::fill_n(First, Count, Bracket), End, ' ');
}

void tidyLaunches(MutableArrayRef<char> Text, bool KeepGrids) {
  const clang::LangOptions Language = [] {
    clang::LangOptions Options;
    Options.CPlusPlus = Options.CPlusPlus11 = Options.CPlusPlus14 = true;
    Options.LineComment = Options.RawStringLiterals = true;
    return Options;
  }();
  clang::Lexer Lexer({}, Language, Text.begin(), Text.begin(), Text.end());
  SmallVector<std::pair<tok::TokenKind, MutableArrayRef<char>>> Tokens;
  for (clang::Token Next; Lexer.LexFromRawLexer(Next), Next.isNot(tok::eof);)
    Tokens.emplace_back(
        Next.getKind(),
        Text.take_front(Lexer.getBufferLocation() - Text.begin()).take_back(Next.getLength()));

  const auto Spells = [&](size_t Index, StringRef Word) {
    return Index < Tokens.size() && equal(Tokens[Index].second, Word);
  };
  char *Grid = nullptr;
  int Depth = 0;
  for (size_t Index = 1; Index < Tokens.size(); ++Index) {
    const tok::TokenKind Kind = Tokens[Index].first;
    Depth += (Kind == tok::l_paren) - (Kind == tok::r_paren);
    if (Kind == tok::lessless && Spells(Index + 1, "<") && !Spells(Index - 1, "operator")) {
      Grid = Tokens[++Index].second.end();
      joinBrackets(Tokens[Index - 1].second.begin(), Grid);
      Depth = 0;
    } else if (Kind == tok::semi) {
      Grid = nullptr;
    } else if (Grid && Depth == 0 && Kind == tok::greatergreater &&
               (Spells(Index + 1, ">") || Spells(Index + 1, ">>"))) {
      char *Closing = Tokens[Index].second.begin();
      while (Spells(Index + 1, ">") || Spells(Index + 1, ">>"))
        ++Index;
      // Any before the last three close a template's arguments.
      char *End = Tokens[Index].second.end();
      while (std::count(Closing, End, '>') > 3 || *Closing != '>')
        ++Closing;
      joinBrackets(Closing, End);
      if (!KeepGrids && Closing - Grid >= 3) {
        blank(Grid, Closing);
        overwrite(Grid, Closing, "1,1");
      }
      Grid = nullptr;
    }
  }
}

class CudaFile : public vfs::File {
public:
  CudaFile(std::unique_ptr<vfs::File> Real, bool KeepGrids)
      : Real(std::move(Real)), KeepGrids(KeepGrids) {}

  ErrorOr<vfs::Status> status() override { return Real->status(); }
  ErrorOr<std::string> getName() override { return Real->getName(); }
  std::error_code close() override { return Real->close(); }

  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &Name, int64_t Size, bool Terminated,
                                                   bool Volatile) override {
    ErrorOr<std::unique_ptr<MemoryBuffer>> Read = Real->getBuffer(Name, Size, Terminated, Volatile);
    if (!Read || !((*Read)->getBuffer().contains("<<<") || (*Read)->getBuffer().contains("<< <")))
      return Read;
    auto Copy = WritableMemoryBuffer::getNewUninitMemBuffer((*Read)->getBufferSize(), Name);
    copy((*Read)->getBuffer(), Copy->getBufferStart());
    tidyLaunches(Copy->getBuffer(), KeepGrids);
    return Copy;
  }

private:
  std::unique_ptr<vfs::File> Real;
  bool KeepGrids;
};

class CudaFiles : public vfs::ProxyFileSystem {
public:
  explicit CudaFiles(bool KeepGrids)
      : ProxyFileSystem(vfs::getRealFileSystem()), KeepGrids(KeepGrids) {}

  ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &Path) override {
    ErrorOr<std::unique_ptr<vfs::File>> Real = ProxyFileSystem::openFileForRead(Path);
    if (!Real)
      return Real;
    return std::make_unique<CudaFile>(std::move(*Real), KeepGrids);
  }

private:
  bool KeepGrids;
};

/// A macro cannot say `static`, because `static __shared__` and `extern __shared__` are common.
class SharedAttribute : public clang::ParsedAttrInfo {
public:
  SharedAttribute() {
    static constexpr std::array<Spelling, 1> Names{{{clang::ParsedAttr::AS_GNU, "vkcc_shared"}}};
    Spellings = Names;
  }

  AttrHandling handleDeclAttribute(clang::Sema &, clang::Decl *D,
                                   const clang::ParsedAttr &Written) const override {
    auto *Variable = dyn_cast<clang::VarDecl>(D);
    if (!Variable || isa<clang::ParmVarDecl>(D))
      return AttributeNotApplied;
    if (Variable->isLocalVarDecl() && Variable->getStorageClass() == clang::SC_None)
      Variable->setStorageClass(clang::SC_Static);
    D->addAttr(clang::AnnotateAttr::CreateImplicit(D->getASTContext(), "vkcc.shared", nullptr, 0,
                                                   Written.getRange()));
    return AttributeApplied;
  }
};

const clang::ParsedAttrInfoRegistry::Add<SharedAttribute> Registration("vkcc_shared", "");

class MissingHeaders : public clang::PPCallbacks {
public:
  explicit MissingHeaders(clang::Preprocessor &Preprocessor) : Preprocessor(Preprocessor) {}

  bool FileNotFound(StringRef Name) override {
    clang::DiagnosticsEngine &Engine = Preprocessor.getDiagnostics();
    auto *Reading = static_cast<clang::Lexer *>(Preprocessor.getCurrentFileLexer());
    // The directive has been read, up to the start of the next line.
    const clang::SourceLocation Where = Reading->getSourceLocation().getLocWithOffset(-1);
    if (!Preprocessor.getSourceManager().getFileEntryRefForID(Reading->getFileID()))
      return false; // The command line asked for it.
    Engine.Report(Where, Engine.getCustomDiagID(clang::DiagnosticsEngine::Warning,
                                                "'%0' is not found, and is left out; if the "
                                                "kernels need it, give its directory with -I"))
        << Name;
    return true;
  }

private:
  clang::Preprocessor &Preprocessor;
};

} // namespace

IntrusiveRefCntPtr<vfs::FileSystem> filesWithPlainLaunches(bool KeepGrids) {
  return makeIntrusiveRefCnt<CudaFiles>(KeepGrids);
}

void searchFirst(clang::Preprocessor &Preprocessor, StringRef Directory) {
  const auto Found = Preprocessor.getFileManager().getOptionalDirectoryRef(Directory);
  if (!Found)
    return;
  clang::HeaderSearch &Search = Preprocessor.getHeaderSearchInfo();
  std::vector<clang::DirectoryLookup> Order(Search.search_dir_begin(), Search.search_dir_end());
  const auto IndexOf = [&](auto Position) {
    return std::distance(std::as_const(Search).search_dir_begin(), Position);
  };
  const unsigned Angled = IndexOf(Search.angled_dir_begin());
  const unsigned System = IndexOf(Search.system_dir_begin());
  Order.insert(Order.begin() + Angled, {*Found, clang::SrcMgr::C_System, /*isFramework=*/false});
  Search.SetSearchPaths(std::move(Order), Angled, System + 1, DenseMap<unsigned, unsigned>());
}

void skipMissingHeaders(clang::Preprocessor &Preprocessor) {
  Preprocessor.addPPCallbacks(std::make_unique<MissingHeaders>(Preprocessor));
}

} // namespace vkcc
