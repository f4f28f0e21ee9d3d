// What a file offers to other files, and the symbols by which they know it.
#include "Frontend/Unit.h"

#include "clang/AST/Mangle.h"

namespace vkcc {
namespace {

bool isExported(const Unit &U, const clang::DeclaratorDecl &D) {
  const auto IsStrong = [](clang::GVALinkage Linkage) {
    return Linkage == clang::GVA_StrongExternal || Linkage == clang::GVA_StrongODR;
  };
  if (U.Options.Cuda && !annotation(D, "vkcc.device") && !annotation(D, "vkcc.constant"))
    return false;
  if (const auto *Function = dyn_cast<clang::FunctionDecl>(&D))
    return Function->doesThisDeclarationHaveABody() && !Function->isMain() &&
           IsStrong(U.AST.GetGVALinkageForFunction(Function));
  // Variables that can change are in the reflection, and not in the code.
  const auto &Variable = cast<clang::VarDecl>(D);
  return Variable.getType().isConstant(U.AST) && Variable.getInit() &&
         IsStrong(U.AST.GetGVALinkageForVariable(&Variable));
}

} // namespace

void findExports(Unit &U) {
  for (clang::DeclaratorDecl *D : U.Definitions)
    if (isExported(U, *D)) {
      U.Exports.insert(D);
      D->markUsed(U.AST);
    }
}

std::string symbolOf(const clang::NamedDecl &D, StringRef UnitId) {
  const std::unique_ptr<clang::MangleContext> Mangler(D.getASTContext().createMangleContext());
  const auto *Function = dyn_cast<clang::FunctionDecl>(&D);
  std::string Symbol;
  raw_string_ostream OS(Symbol);
  if (!Mangler->shouldMangleCXXName(&D))
    OS << D.getName();
  else if (!Function)
    Mangler->mangleCXXName(cast<clang::VarDecl>(&D), OS);
  else if (Function->hasAttr<clang::CUDAGlobalAttr>())
    Mangler->mangleCXXName({Function, clang::KernelReferenceKind::Kernel}, OS);
  else
    Mangler->mangleCXXName(Function, OS);
  if (!D.isExternallyVisible() && !UnitId.empty())
    OS << '.' << UnitId;
  return Symbol;
}

} // namespace vkcc
