// `malloc` and `new` in a kernel; docs/abi.md describes the heap's layout.
//
// A bit says of each unit whether it is taken. A request takes a run of bits, a word at a time, and
// gives them back if it meets a taken one. So nobody waits for anybody, and freed neighbours join
// up by themselves. Each search starts where the last one should end, which keeps requests apart.
//
// This is linked after atomics are lowered, so it uses only their lowered forms.
#include <stddef.h> // NOLINT(modernize-deprecated-headers): devices have no C++ library.

#include <vkcc/abi.h>
#include <vkcc/detail/builtins.hpp>

namespace {

constexpr unsigned WordsInUnit = VKCC_HEAP_UNIT / 4;

/// In the unit before each block.
struct Header {
  unsigned First, Count; ///< of the units that it took
  unsigned Back;         ///< the units from the start of the heap to the block
};

Header &headerOf(void *Block) {
  return *reinterpret_cast<Header *>(static_cast<char *>(Block) - VKCC_HEAP_UNIT);
}

void fence() { __vkcc_fence(vkcc::detail::order::seq_cst, vkcc::detail::scope::device); }

/// The bits from `First` to before `End` that lie in the word of `First`.
unsigned maskOf(unsigned First, unsigned End) {
  return ~0U << First % 32 & (End - (First & ~31U) < 32 ? ~(~0U << End % 32) : ~0U);
}

void release(unsigned *Bits, unsigned First, unsigned End) {
  for (; First < End; First = (First | 31) + 1)
    __atomic_fetch_and(Bits + First / 32, ~maskOf(First, End), __ATOMIC_RELAXED);
}

/// Takes the units from `First` to before `End`, and returns 0; or takes none, and returns where
/// the search should go on.
unsigned take(unsigned *Bits, unsigned First, unsigned End) {
  for (unsigned Next = First; Next < End; Next = (Next | 31) + 1) {
    unsigned *Word = Bits + Next / 32;
    const unsigned Mask = maskOf(Next, End);
    unsigned Old = __atomic_load_n(Word, __ATOMIC_RELAXED);
    if ((Old & Mask) == 0) {
      Old = __atomic_fetch_or(Word, Mask, __ATOMIC_RELAXED);
      if ((Old & Mask) == 0)
        continue;
      __atomic_fetch_and(Word, Old | ~Mask, __ATOMIC_RELAXED);
    }
    release(Bits, First, Next);
    // The first free unit after the last taken one that is in the way.
    const unsigned Free = ~Old & ~0U << (31 - __builtin_clz(Old & Mask));
    return (Next & ~31U) + __builtin_ctzg(Free, 32);
  }
  return 0;
}

void *allocate(size_t Size, size_t Alignment) {
  unsigned *Heap = __vkcc_supplied(vkcc::detail::supply::heap);
  const unsigned Units = Heap[VKCC_HEAP_UNITS];
  const size_t Room = size_t(Units) * VKCC_HEAP_UNIT;
  const unsigned Spare = Alignment > VKCC_HEAP_UNIT ? Alignment / VKCC_HEAP_UNIT : 1;
  if (Size >= Room || Alignment >= Room)
    return nullptr;
  const unsigned Count = Spare + unsigned((Size + VKCC_HEAP_UNIT - 1) / VKCC_HEAP_UNIT);

  // The search goes on to the end, and then from the start to where it began.
  const unsigned Start = __atomic_fetch_add(Heap + VKCC_HEAP_NEXT, Count, __ATOMIC_RELAXED) % Units;
  unsigned First = Start;
  for (bool Wrapped = false;;) {
    if (First + Count > Units || (Wrapped && First >= Start)) {
      if (Wrapped)
        return nullptr;
      Wrapped = true;
      First = 0;
    } else if (const unsigned Next = take(Heap + WordsInUnit, First, First + Count)) {
      First = Next;
    } else {
      break;
    }
  }
  fence();
  unsigned Back = 1 + Units / (8 * VKCC_HEAP_UNIT) + First + 1;
  if (Spare > 1)
    Back += -(unsigned(reinterpret_cast<size_t>(Heap) / VKCC_HEAP_UNIT) + Back) & (Spare - 1);
  void *Block = Heap + size_t(Back) * WordsInUnit;
  headerOf(Block) = {First, Count, Back};
  return Block;
}

void deallocate(void *Block) {
  if (!Block)
    return;
  const Header Own = headerOf(Block);
  fence();
  unsigned *Heap = static_cast<unsigned *>(Block) - size_t(Own.Back) * WordsInUnit;
  release(Heap + WordsInUnit, Own.First, Own.First + Own.Count);
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): these names belong to the implementation.
extern "C" {

void *__vkcc_malloc(size_t Size) { return allocate(Size, 1); }
void *__vkcc_aligned_alloc(size_t Alignment, size_t Size) { return allocate(Size, Alignment); }
void __vkcc_free(void *Block) { deallocate(Block); }

void *__vkcc_calloc(size_t Count, size_t Size) {
  const bool Huge = (Count | Size) >> 32 != 0;
  void *Block = Huge && Count != 0 && Size != 0 ? nullptr : allocate(Count * Size, 1);
  return Block ? __builtin_memset(Block, 0, Count * Size) : nullptr;
}

// The forms of `new` and `delete` for objects and for arrays, by their mangled names. As in CUDA,
// `new` gives null when the heap is full.
// NOLINTBEGIN(bugprone-macro-parentheses): it defines functions.
#define VKCC_OPERATORS(New, Delete)                                                                \
  void *__vkcc_##New(size_t Size) { return allocate(Size, 1); }                                    \
  void *__vkcc_##New##RKSt9nothrow_t(size_t Size, void *) { return allocate(Size, 1); }            \
  void *__vkcc_##New##St11align_val_t(size_t Size, size_t Alignment) {                             \
    return allocate(Size, Alignment);                                                              \
  }                                                                                                \
  void __vkcc_##Delete(void *Block) { deallocate(Block); }                                         \
  void __vkcc_##Delete##m(void *Block, size_t) { deallocate(Block); }                              \
  void __vkcc_##Delete##St11align_val_t(void *Block, size_t) { deallocate(Block); }                \
  void __vkcc_##Delete##mSt11align_val_t(void *Block, size_t, size_t) { deallocate(Block); }
// NOLINTEND(bugprone-macro-parentheses)
VKCC_OPERATORS(_Znwm, _ZdlPv)
VKCC_OPERATORS(_Znam, _ZdaPv)
}
// NOLINTEND(bugprone-reserved-identifier)
