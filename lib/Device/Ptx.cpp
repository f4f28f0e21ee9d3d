// The routines of PTX's computed instructions, one for each row of the table and each type. They
// are built on CUDA's headers, and join a kernel before all passes, as its own code does.
#include "PtxFloats.h"

#include <array>
#include <string_view>

#pragma clang attribute push([[gnu::always_inline]], apply_to = function)
namespace vkcc::ptx {
namespace {

/// `Control` has a mask for the bits of a lane that choose its segment, above a limit.
unsigned inSegment(unsigned Lane, unsigned Control) {
  const unsigned Segment = Control >> 8 & 31;
  return (cuda::lane() & Segment) | (Lane & 31 & ~Segment);
}

unsigned shuffle(unsigned X, int From, bool Up, unsigned Control, unsigned Mask, bool &InRange) {
  const int Limit = inSegment(Control, Control);
  InRange = Up ? From >= Limit : From <= Limit;
  return __vkcc_warp_shuffle(X, InRange ? From : cuda::lane(), Mask);
}

template <class T> unsigned matchAll(T X, unsigned Mask, bool &Same) {
  int All = 0;
  const unsigned Lanes = __match_all_sync(Mask, X, &All);
  Same = All;
  return Lanes;
}

unsigned elect(unsigned Mask, bool &Chosen) {
  const unsigned First = __builtin_ctz(__ballot_sync(Mask, true));
  Chosen = First == cuda::lane();
  return First;
}

void requireAllThreads(unsigned Count) {
  VKCC_DETAIL_REQUIRE(Count == (cuda::block_threads() + 31) / 32 * 32,
                      "'bar.sync' for a part of a block is not supported; let all threads wait");
}

/// In the order of `Kind`.
template <unsigned Index>
using TypeAt = std::tuple_element_t<
    Index,
    std::tuple<uint8_t, uint16_t, uint32_t, Unsigned<64>, uint8_t, uint16_t, uint32_t, Unsigned<64>,
               int8_t, int16_t, int32_t, long long, __half, __nv_bfloat16, float, double, bool>>;

/// The letters of a signature: the result's, and then the operands'.
struct Letters {
  constexpr Letters(const char *Signature) {
    Of[0] = *Signature;
    const char *Rest = __builtin_strchr(Signature, ':') + 1;
    for (unsigned Index = 1; Index != Of.size(); ++Index)
      Of[Index] = *Rest ? *Rest++ : 'n';
  }
  std::array<char, 1 + NumRoutineOperands> Of{};
};

template <char Letter, class T, class S>
using TypeOf = std::tuple_element_t<
    std::string_view("tswuifhpcn").find(Letter),
    std::tuple<T, S, Wide<T>, unsigned, int, float, uint16_t, bool, bool, unsigned>>;

/// Operands travel as words, which no calling convention packs.
template <class T> using Raw = Unsigned<sizeof(T) == 8 ? 64 : 32>;

template <class T> T unpack(Raw<T> Bits, unsigned M) {
  if constexpr (std::is_same_v<T, bool>)
    return Bits != 0;
  else
    return prepared(fromBits<T>(Bits), M);
}

} // namespace
} // namespace vkcc::ptx
#pragma clang attribute pop

namespace vkcc::ptx {
namespace {

template <class Meaning, Letters Signature, class T, class S> struct Routine {
  template <unsigned Index> using At = TypeOf<Signature.Of[Index], T, S>;

  static Raw<At<0>> run(unsigned M, bool &Carry, bool &Other, Raw<At<1>> A, Raw<At<2>> B,
                        Raw<At<3>> C, Raw<At<4>> D) {
    return bitsOf(finished(At<0>(Meaning().template operator()<T, S>(
                               unpack<At<1>>(A, M), unpack<At<2>>(B, M), unpack<At<3>>(C, M),
                               unpack<At<4>>(D, M), M, Carry, Other)),
                           M));
  }
};

struct Entry {
  unsigned Type, Source;
  const void *Run;
};

/// The position of set bit number `Index`. The empty set has one member, 0.
constexpr unsigned member(unsigned Set, unsigned Index) {
  for (; Index != 0; --Index)
    Set &= Set - 1;
  return __builtin_ctzg(Set, 0);
}
constexpr unsigned size(unsigned Set) { return Set ? __builtin_popcount(Set) : 1; }

template <class Meaning, Letters Signature, unsigned Types, unsigned Sources, class Indices>
const int Entries = 0;
template <class Meaning, Letters Signature, unsigned Types, unsigned Sources, size_t... Index>
const Entry Entries<Meaning, Signature, Types, Sources, std::index_sequence<Index...>>[] = {
    {member(Types, Index / size(Sources)), member(Sources, Index % size(Sources)),
     reinterpret_cast<const void *>(
         Routine<Meaning, Signature, TypeAt<member(Types, Index / size(Sources))>,
                 TypeAt<member(Sources, Index % size(Sources))>>::run)}...};

} // namespace

using namespace kinds;

/// For each computed row, its array of entries. PTX/Routines.cpp reads this.
// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses): the table's names.
extern "C" const Entry *const PtxRoutines[] = {
#define COMPUTED(Name, Types, Sources, Signature, Modifiers, ...)                                  \
  Entries<decltype([]<class T, class S>(auto a, auto b, auto c, auto d, unsigned m, bool &carry,   \
                                        bool &other)                                               \
                       __attribute__((always_inline)) { return __VA_ARGS__; }),                    \
          Signature, Types, Sources, std::make_index_sequence<size(Types) * size(Sources)>>,
#define LOWERED(...)
#include "../PTX/Instructions.def"
};
// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)

} // namespace vkcc::ptx
