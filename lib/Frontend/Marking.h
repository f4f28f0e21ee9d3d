// Makes the marks of IR/Marks.h. They start as calls of identity functions that are planted
// in the syntax tree, and become builtins after clang has generated IR from it a second time.
#pragma once

#include "Frontend/Unit.h"
#include "IR/Builtins.h"
#include "IR/Marks.h"

namespace clang {
class CodeGenerator;
} // namespace clang

namespace vkcc {

class TypeShapes {
public:
  TypeShapes(clang::ASTContext &AST, Shapes &Table);

  const Shape &of(clang::QualType Ty);
  /// Ties the structs of the generated module to their records.
  void nameRecords(clang::CodeGenerator &Clang);

  Shapes &Table;

private:
  Shape describe(clang::QualType Ty);
  void describeRecord(Shape &New, const clang::CXXRecordDecl &Record);
  void addFields(Shape &New, const clang::CXXRecordDecl &Record);

  clang::ASTContext &AST;
  DenseMap<const clang::Type *, const Shape *> Known;
  /// The classes that have a type of pointer to data member.
  SmallPtrSet<const clang::Decl *, 4> PointedInto;
};

/// What the calls of one planted function stand for.
struct PlantedMark {
  Builtin Which;
  const Shape *Is;
  const Shape *To;
};

/// The function of `Planted[N]` is named by this prefix and N.
constexpr StringLiteral PlantedPrefix = "vkcc.planted.";

/// A function that is in no scope, with no body yet.
clang::FunctionDecl *declareFunction(clang::ASTContext &AST, clang::QualType Result,
                                     ArrayRef<clang::QualType> Parameters,
                                     clang::SourceLocation Where);

/// Plants marks in the bodies of `U.Generated`.
std::vector<PlantedMark> markSyntax(Unit &U, TypeShapes &Types);

/// Makes clang's aliasing metadata tell unsigned from signed 64-bit integers, for `markCode`.
void separateSigns(clang::ASTContext &AST, clang::CodeGenerator &Clang);

/// Turns planted calls into builtins, and adds the marks that need no syntax.
void markCode(clang::CodeGenerator &Clang, TypeShapes &Types, ArrayRef<PlantedMark> Planted);

} // namespace vkcc
