#include "Control/KeptValues.h"

#include "IR/Access.h"
#include "IR/Matrices.h"
#include "IR/Rewrite.h"

#include "llvm/ADT/BitVector.h"

namespace vkcc {
namespace {

using StopIndices = DenseMap<const BasicBlock *, unsigned>;

SmallVector<BasicBlock *> blocksThatUse(Instruction &Live) {
  return map_to_vector(Live.users(), [](User *By) { return cast<Instruction>(By)->getParent(); });
}

/// The blocks at whose ends `Live` is needed for the sake of `Users`, back to `Limits`.
SetVector<BasicBlock *> blocksThatEndWith(Instruction &Live, ArrayRef<BasicBlock *> Users,
                                          const StopIndices &Limits = StopIndices()) {
  SetVector<BasicBlock *> Blocks;
  const auto NeededAtStart = [&](BasicBlock *Block) {
    if (Block != Live.getParent())
      Blocks.insert_range(predecessors(Block));
  };
  for (BasicBlock *Block : Users)
    NeededAtStart(Block);
  for (size_t Next = 0; Next != Blocks.size(); ++Next) // NOLINT(modernize-loop-convert): it grows.
    if (!Limits.contains(Blocks[Next]))
      NeededAtStart(Blocks[Next]);
  return Blocks;
}

/// The first stops that an invocation can reach with a new value of `Live`.
SmallVector<BasicBlock *> firstStops(Instruction &Live, const SetVector<BasicBlock *> &Range,
                                     const StopIndices &Stops) {
  SmallVector<BasicBlock *> Found;
  SetVector<BasicBlock *> Blocks;
  Blocks.insert(Live.getParent());
  for (size_t Next = 0; Next != Blocks.size();
       ++Next) { // NOLINT(modernize-loop-convert): it grows.
    if (!Range.contains(Blocks[Next]))
      continue;
    if (Stops.contains(Blocks[Next]))
      Found.push_back(Blocks[Next]);
    else
      Blocks.insert_range(successors(Blocks[Next]));
  }
  return Found;
}

unsigned countWords(Type *Ty) {
  const auto *Vector = dyn_cast<FixedVectorType>(Ty);
  return divideCeil(Ty->getScalarSizeInBits(), 32) * (Vector ? Vector->getNumElements() : 1);
}

void appendWords(IRBuilderBase &B, Value *V, SmallVectorImpl<Value *> &Words) {
  if (const auto *Vector = dyn_cast<FixedVectorType>(V->getType())) {
    for (const unsigned Index : seq(Vector->getNumElements()))
      appendWords(B, B.CreateExtractElement(V, B.getInt32(Index)), Words);
    return;
  }
  Value *Bits = B.CreateBitCast(V, B.getIntNTy(V->getType()->getScalarSizeInBits()));
  for (const uint64_t Index : seq(countWords(V->getType())))
    Words.push_back(
        B.CreateZExtOrTrunc(Index == 0 ? Bits : B.CreateLShr(Bits, 32 * Index), B.getInt32Ty()));
}

/// Takes what it needs from the front of `Words`.
Value *joinWords(IRBuilderBase &B, Type *Ty, ArrayRef<Value *> &Words) {
  if (const auto *Vector = dyn_cast<FixedVectorType>(Ty)) {
    Value *Whole = PoisonValue::get(Ty);
    for (const unsigned Index : seq(Vector->getNumElements()))
      Whole = B.CreateInsertElement(Whole, joinWords(B, Vector->getElementType(), Words),
                                    B.getInt32(Index));
    return Whole;
  }
  Type *Integer = B.getIntNTy(Ty->getScalarSizeInBits());
  Value *Bits = B.CreateZExtOrTrunc(Words.consume_front(), Integer);
  for (const uint64_t Index : seq(1U, countWords(Ty)))
    Bits = B.CreateOr(Bits, B.CreateShl(B.CreateZExt(Words.consume_front(), Integer), 32 * Index));
  return B.CreateBitCast(Bits, Ty);
}

} // namespace

PrivateWord::PrivateWord(Module &M)
    : Variable(createVariable(M, ArrayType::get(Type::getInt32Ty(M.getContext()), 1),
                              Space::Private, "kept")) {}

Value *PrivateWord::read(IRBuilderBase &B) const {
  return Access{.Variable = Variable}.call(B, Builtin::Load, B.getInt32Ty());
}

void PrivateWord::write(IRBuilderBase &B, Value *Word) const {
  Access{.Variable = Variable}.call(B, Builtin::Store, B.getVoidTy(), {Word});
}

KeptValues::KeptValues(Function &F, ArrayRef<BasicBlock *> Stops,
                       function_ref<bool(BasicBlock *)> Includes)
    : Saved(Stops.size()), Restored(Stops.size()) {
  StopIndices Indices;
  for (const BasicBlock *Stop : Stops)
    Indices.try_emplace(Stop, Indices.size());
  SmallVector<BitVector> Taken; // the stops of each word
  for (Instruction *I : collect(F)) {
    if (isa<AllocaInst>(I) || isMatrix(I->getType()) || !Includes(I->getParent()))
      continue;
    BitVector Needed(Stops.size());
    SmallVector<BasicBlock *> Users = blocksThatUse(*I);
    const SetVector<BasicBlock *> Range = blocksThatEndWith(*I, Users);
    for (const BasicBlock *Block : Range)
      if (const auto Found = Indices.find(Block); Found != Indices.end())
        Needed.set(Found->second);
    if (Needed.none())
      continue;
    SmallVector<unsigned, 2> Places;
    for (unsigned Place = 0; Places.size() != countWords(I->getType()); ++Place) {
      if (Place == Words.size()) {
        Words.emplace_back(*F.getParent());
        Taken.emplace_back(Stops.size());
      }
      if (!Taken[Place].anyCommon(Needed)) {
        Taken[Place] |= Needed;
        Places.push_back(Place);
      }
    }
    // At the stops in between, the value stays in its words.
    const SmallVector<BasicBlock *> First = firstStops(*I, Range, Indices);
    append_range(Users, First);
    const SetVector<BasicBlock *> BeforeUses = blocksThatEndWith(*I, Users, Indices);
    const Kept Entry{DemoteRegToStack(*I), Places};
    for (const BasicBlock *Stop : First)
      Saved[Indices.at(Stop)].push_back(Entry);
    for (const BasicBlock *Block : BeforeUses)
      if (const auto Found = Indices.find(Block); Found != Indices.end())
        Restored[Found->second].push_back(Entry);
  }
}

void KeptValues::start(IRBuilderBase &B) const {
  for (const PrivateWord &Word : Words)
    Word.write(B, B.getInt32(0));
}

void KeptValues::save(IRBuilderBase &B, unsigned Stop) const {
  for (const auto &[Variable, Places] : Saved[Stop]) {
    SmallVector<Value *, 2> Parts;
    appendWords(B, B.CreateLoad(Variable->getAllocatedType(), Variable), Parts);
    for (const auto [Place, Part] : zip(Places, Parts))
      Words[Place].write(B, Part);
  }
}

void KeptValues::restore(IRBuilderBase &B, unsigned Stop) const {
  for (const auto &[Variable, Places] : Restored[Stop]) {
    const auto Parts = map_to_vector(Places, [&](unsigned Place) { return Words[Place].read(B); });
    ArrayRef<Value *> Rest = Parts;
    B.CreateStore(joinWords(B, Variable->getAllocatedType(), Rest), Variable);
  }
}

} // namespace vkcc
