// Tells later passes what a declaration's annotation means, through its name in the IR.
#include "Frontend/Unit.h"

#include "IR/Builtins.h"
#include "IR/Program.h"

#include "clang/AST/Expr.h"

namespace vkcc {
namespace {

bool isOnlyDeclared(const clang::VarDecl &Variable) {
  return Variable.hasExternalStorage() ||
         (Variable.isStaticDataMember() && Variable.getType()->isIncompleteArrayType());
}

} // namespace

void setLabel(clang::Decl &D, const Twine &Label) {
  for (clang::Decl *Each : D.redecls()) {
    Each->dropAttr<clang::AsmLabelAttr>();
    Each->addAttr(clang::AsmLabelAttr::CreateImplicit(D.getASTContext(), Label.str()));
  }
}

void labelDeclarations(Unit &U) {
  for (const auto [Index, D] : enumerate(U.Used)) {
    if (const auto *Variable = dyn_cast<clang::VarDecl>(D);
        Variable && isOnlyDeclared(*Variable) && annotation(*D, "vkcc.shared"))
      setLabel(*D, ExternSharedPrefix + Twine(Index));
    if (const clang::AnnotateAttr *Refusal = annotation(*D, "vkcc.refused");
        Refusal && isa<clang::FunctionDecl>(D) && Refusal->args_size() == 1)
      setLabel(*D, RefusedPrefix + Twine(Index) + ":" +
                       (*Refusal->args_begin())->tryEvaluateString(U.AST).value_or(""));
  }
}

} // namespace vkcc
