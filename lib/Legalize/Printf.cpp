#include "Legalize/Printf.h"

#include "IR/ArgumentWords.h"
#include "IR/Rewrite.h"

#include <vkcc/abi.h>

namespace vkcc {
namespace {

/// What a format does with one argument.
struct Conversion {
  char Letter;
  /// The most bytes of a string to print: a constant, or the argument before.
  std::optional<unsigned> Precision;
  bool PrecisionBefore = false;
  bool Long = false;
};

SmallVector<Conversion> parseFormat(StringRef Format) {
  SmallVector<Conversion> Arguments;
  while (!(Format = Format.split('%').second).empty()) {
    const StringRef Flags = Format.substr(0, Format.find_first_not_of("-+ #'0123456789.*hlLjzt"));
    Format = Format.drop_front(Flags.size());
    Arguments.append(Flags.count('*'), {'d', std::nullopt});
    if (Format.consume_front("%") || Format.empty())
      continue;
    Conversion &Next = Arguments.emplace_back(Conversion{Format.front(), std::nullopt});
    Next.Long = Flags.contains('l');
    StringRef Digits = Flags.split('.').second;
    Next.PrecisionBefore = Digits.starts_with("*");
    if (unsigned Precision = 0; Flags.contains('.') && !Next.PrecisionBefore)
      Next.Precision = Digits.consumeInteger(10, Precision) ? 0 : Precision;
  }
  return Arguments;
}

class Record {
public:
  Record(Program &P, CallInst &Call) : P(P), Call(Call), B(&Call) {}

  void lower() {
    StringRef Format;
    Site.kind = abi::SiteKind::print;
    Site.dynamic_format = !getConstantStringInfo(Call.getArgOperand(0), Format);
    Site.format = Format;
    if (Site.dynamic_format)
      addString(Call.getArgOperand(0), B.getInt32(-1));
    const SmallVector<Conversion> Conversions = parseFormat(Format);
    if (any_of(Conversions, [](const Conversion &Each) {
          return StringRef(Each.Long ? "$SCsc" : "$SC").contains(Each.Letter);
        }))
      return P.Diags.error(Call, "printf in a kernel has no numbered arguments or wide characters; "
                                 "pass the arguments in order, and text as char");
    for (unsigned Index = 1; Index != Call.arg_size(); ++Index)
      addArgument(Index, Index <= Conversions.size() ? Conversions[Index - 1] : Conversion{});
    if (!Site.dynamic_format && Conversions.size() >= Call.arg_size())
      P.Diags.error(Call, "this format has more conversions than there are arguments; add them");
    write(P.addSite(Call, Site));
    // As in CUDA, since the text does not exist yet.
    replaceAndErase(Call, B.getInt32(Call.arg_size() - 1));
  }

private:
  /// A word, and for a string, whose length it is, the text.
  struct Item {
    Value *Word;
    Value *Text = nullptr;
  };

  void addArgument(unsigned Index, const Conversion &How) {
    using namespace PatternMatch;
    Value *V = Call.getArgOperand(Index);
    StringRef Text;
    if (How.Letter == 'n' || Call.isByValArgument(Index) || sizeOf(P.M, V->getType()) > 8 ||
        V->getType()->isVectorTy())
      return P.Diags.error(Call, "printf in a kernel prints numbers of up to 64 bits, strings and "
                                 "pointers, and has no %n; change argument " +
                                     Twine(Index + 1));
    if (V->getType()->isPointerTy() && Site.dynamic_format && !getConstantStringInfo(V, Text))
      return P.Diags.error(Call, "a format that is chosen at run time cannot print a pointer or a "
                                 "string that is chosen too; use a string literal as the format");
    if (V->getType()->isPointerTy() && (How.Letter == 's' || Site.dynamic_format))
      return addString(V, How.PrecisionBefore ? toWord(toBits(B, Call.getArgOperand(Index - 1)))
                                              : B.getInt32(How.Precision.value_or(UINT32_MAX)));

    // Printing a float must not need float64.
    if (Value *Small = nullptr; match(V, m_FPExt(m_Value(Small))))
      V = B.CreateFPExt(Small, B.getFloatTy());
    using enum abi::ValueKind;
    const bool Wide = sizeOf(P.M, V->getType()) == 8;
    Site.values.push_back(V->getType()->isFloatingPointTy() ? (Wide ? f64 : f32)
                                                            : (Wide ? i64 : i32));
    Value *Bits = toBits(B, V);
    Items.push_back({toWord(Bits)});
    if (Wide)
      Items.push_back({toWord(B.CreateLShr(Bits, 32))});
  }

  Value *toWord(Value *Bits) { return B.CreateZExtOrTrunc(Bits, B.getInt32Ty()); }
  Value *byteAt(Value *Text, Value *Index) {
    return toWord(B.CreateLoad(B.getInt8Ty(), B.CreatePtrAdd(Text, Index)));
  }
  Value *wordsFor(Value *Bytes) { return B.CreateLShr(B.CreateAdd(Bytes, B.getInt32(3)), 2); }

  void addString(Value *Text, Value *Limit) {
    Site.values.push_back(abi::ValueKind::string);
    AllocaInst *More = createLocal(*Call.getFunction(), B.getInt1Ty());
    Value *Readable = B.CreateIsNotNull(Text);
    Value *Past = buildDoWhile(B, B.getInt32(0), [&](Value *Index) {
      B.CreateStore(B.getFalse(), More);
      buildIf(B, B.CreateAnd(Readable, B.CreateICmpULT(Index, Limit)),
              [&] { B.CreateStore(B.CreateIsNotNull(byteAt(Text, Index)), More); });
      Value *Next = B.CreateAdd(Index, B.getInt32(1));
      return std::pair(Next, static_cast<Value *>(B.CreateLoad(B.getInt1Ty(), More)));
    });
    Items.push_back({B.CreateSub(Past, B.getInt32(1)), Text});
  }

  Value *access(Builtin Which, Value *Index, ArrayRef<Value *> Rest = {}) {
    return wordOfSlot(P, B, ReportSlot, Index)
        .call(B, Which, Which == Builtin::Store ? B.getVoidTy() : B.getInt32Ty(), Rest);
  }
  Value *increase(unsigned Index, Value *By) {
    return access(Builtin::Update, B.getInt32(Index), {B.getInt32(AtomicRMWInst::Add), By});
  }

  void writeText(Value *At, Value *Text, Value *Length) {
    buildLoop(B, wordsFor(Length), [&](Value *Index) {
      Value *Word = B.getInt32(0);
      // The padding repeats the last byte, because what follows may not be readable.
      for (unsigned Byte = 0; Byte != 4; ++Byte) {
        Value *Wanted = B.CreateAdd(B.CreateShl(Index, 2), B.getInt32(Byte));
        Value *Position =
            B.CreateBinaryIntrinsic(Intrinsic::umin, Wanted, B.CreateSub(Length, B.getInt32(1)));
        Word = B.CreateOr(Word, B.CreateShl(byteAt(Text, Position), uint64_t(8) * Byte));
      }
      access(Builtin::Store, B.CreateAdd(At, Index), {Word});
    });
  }

  void write(unsigned SiteIndex) {
    Value *Size = B.getInt32(VKCC_RECORD_VALUES + Items.size());
    for (const Item &Each : Items)
      if (Each.Text)
        Size = B.CreateAdd(Size, wordsFor(Each.Word));
    Items.insert(
        Items.begin(),
        {{Size}, {callBuiltin(B, Builtin::ReportId, B.getInt32Ty())}, {B.getInt32(SiteIndex)}});
    Value *Capacity = access(Builtin::Load, B.getInt32(VKCC_REPORT_CAPACITY));
    // Once the buffer is full the cursor stays, or it would wrap around.
    Value *Full =
        B.CreateICmpUGE(access(Builtin::AtomicLoad, B.getInt32(VKCC_REPORT_CURSOR)), Capacity);
    Value *Start = increase(VKCC_REPORT_CURSOR, B.CreateSelect(Full, B.getInt32(0), Size));
    Value *Inside = B.CreateICmpULT(Start, Capacity);
    Value *Fits = B.CreateAnd(Inside, B.CreateICmpULE(Size, B.CreateSub(Capacity, Start)));
    Value *First = B.CreateAdd(Start, B.getInt32(VKCC_REPORT_RECORDS));
    buildIf(B, B.CreateNot(Fits), [&] {
      increase(VKCC_REPORT_DROPPED, B.getInt32(1));
      buildIf(B, Inside, [&] { access(Builtin::Store, First, {B.getInt32(0)}); });
    });
    buildIf(B, Fits, [&] {
      Value *At = First;
      for (const auto &[Word, Text] : Items) {
        access(Builtin::Store, At, {Word});
        At = B.CreateAdd(At, B.getInt32(1));
        if (Text) {
          writeText(At, Text, Word);
          At = B.CreateAdd(At, wordsFor(Word));
        }
      }
    });
  }

  Program &P;
  CallInst &Call;
  IRBuilder<> B;
  abi::Site Site;
  SmallVector<Item> Items;
};

} // namespace

void lowerPrintf(Program &P) {
  for (Function *Kernel : P.kernels())
    for (CallInst *Call : collect<CallInst>(*Kernel))
      if (Call->getCalledOperand()->getName() == "printf")
        Record(P, *Call).lower();
}

} // namespace vkcc
