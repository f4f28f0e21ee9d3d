// Finds races in shared memory, and reads of what nobody has written.
//
// Each granule of shared memory has a cell in a buffer: the last plain write, the last reads by the
// lowest and the highest thread, and the last atomic write. An access records itself and then looks
// at the others, so of two that race at least one sees the other.
//
// Each thread has a clock. At a barrier, those that meet there move theirs past all of their
// values. So a record is ordered before an access if it is older than the thread's last barrier, or
// is from its own warp and older than its clock. The clock ends at 4,095, and so does the search
// for races.
//
// This is linked after atomics are lowered, so it uses only their lowered forms.
#include "../Checks/Watch.h"

#include <vkcc/detail/builtins.hpp>

using namespace vkcc::watch;

namespace {

constexpr unsigned LastTime = 4095, LastThread = 1023, LastSite = 511;

/// A record is a word, in which a later time weighs most.
struct Record {
  unsigned Word;

  unsigned time() const { return Word >> 20; }
  unsigned thread() const { return Word >> 10 & LastThread; }
  unsigned site() const { return Word >> 1 & LastSite; }
  /// Atomic or volatile.
  bool isStrong() const { return Word & 1; }
  Record mirrored() const { return {Word ^ LastThread << 10}; }
};

struct Finding {
  unsigned Site; ///< plus one, or 0
  unsigned OtherSite, Threads;
};

} // namespace

struct State {
  unsigned Mode, FirstSite, WarpSize;
  unsigned Time, LastBarrier;
  /// A fence may have taken a lock or a flag, after which anything may be ordered.
  unsigned Fenced;
  Finding Race;
  unsigned UnwrittenSite; ///< plus one, or 0
};
static_assert(sizeof(State) <= 4 * StateWords);

namespace {

unsigned load(const unsigned *Word) { return __atomic_load_n(Word, __ATOMIC_RELAXED); }
void raise(unsigned *Word, unsigned To) { __atomic_fetch_max(Word, To, __ATOMIC_RELAXED); }
unsigned ownThread() { return __vkcc_local_index() & LastThread; }

bool races(const State &S, Record Own, unsigned Flags, Record Other) {
  if (Other.time() < S.LastBarrier || Other.thread() == Own.thread())
    return false;
  const bool SameWarp = Other.thread() / S.WarpSize == Own.thread() / S.WarpSize;
  if (SameWarp &&
      (Other.time() != Own.time() ||
       (S.Mode & InStep && (Flags & Volatile || (Other.isStrong() && !(Flags & Atomic))))))
    return false;
  if (Own.isStrong() && Other.isStrong() && (Flags & Atomic || S.Mode & HasFences))
    return false;
  return !(Flags & SameValue && Other.site() == Own.site());
}

/// Returns whether the granule had been written.
bool visit(State &S, unsigned *Cell, Record Own, unsigned Flags, unsigned Site) {
  const bool Searches = S.Mode & FindsRaces && S.Time < LastTime && !S.Fenced;
  const auto Compare = [&](Record Other) {
    if (Searches && S.Race.Site == 0 && races(S, Own, Flags, Other))
      S.Race = {Site + 1, Other.site() == LastSite ? ~0U : S.FirstSite + Other.site(),
                ownThread() << 16 | Other.thread()};
  };
  if (!(Flags & Writes) && S.Mode & FindsRaces) {
    raise(Cell + 1, Own.Word);
    raise(Cell + 2, Own.mirrored().Word);
  }
  // An atomic write must not hide the plain one with which later atomics race.
  const unsigned OwnKind = Flags & Atomic ? 3 : 0;
  const Record Written{Flags & Writes
                           ? __atomic_exchange_n(Cell + OwnKind, Own.Word, __ATOMIC_RELAXED)
                           : load(Cell + OwnKind)};
  const Record WrittenOtherwise{load(Cell + (3 - OwnKind))};
  Compare(Written);
  Compare(WrittenOtherwise);
  if (Flags & Writes && S.Mode & FindsRaces) {
    Compare({load(Cell + 1)});
    Compare(Record{load(Cell + 2)}.mirrored());
  }
  return (Written.Word | WrittenOtherwise.Word) != 0;
}

unsigned *clockOf(const State &S, unsigned *Shadow, bool OfWorkgroup) {
  return Shadow + (OfWorkgroup ? 0 : 1 + ownThread() / S.WarpSize % (ClockWords - 1));
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): these names belong to the implementation.
extern "C" {

/// All threads call this, and then a barrier.
void __vkcc_watch_start(State &S, unsigned *Shadow, unsigned Words, unsigned Threads, unsigned Mode,
                        unsigned FirstSite, unsigned WarpSize) {
  S = {Mode, FirstSite, WarpSize, 1, 1, 0, {}, 0};
  for (unsigned Index = __vkcc_local_index(); Index < Words; Index += Threads)
    __atomic_store_n(Shadow + Index, 0, __ATOMIC_RELAXED);
}

/// An access to the granules from `First` to before `End`. `UnwrittenSite` is plus one, or 0.
void __vkcc_watch_access(State &S, unsigned *Shadow, unsigned First, unsigned End, unsigned Flags,
                         unsigned Site, unsigned UnwrittenSite) {
  const unsigned Number = Site - S.FirstSite < LastSite ? Site - S.FirstSite : LastSite;
  const Record Own{S.Time << 20 | ownThread() << 10 | Number << 1 |
                   ((Flags & (Atomic | Volatile)) != 0)};
  bool Written = First >= End;
#pragma nounroll
  for (unsigned Granule = First; Granule < End; ++Granule)
    Written |= visit(S, Shadow + ClockWords + Granule * CellWords, Own, Flags, Site);
  if (!Written && S.UnwrittenSite == 0)
    S.UnwrittenSite = UnwrittenSite;
}

void __vkcc_watch_fence(State &S) { S.Fenced = 1; }

/// These two stand around a barrier. In a kernel with `HasWarpBarriers`, another must follow.
void __vkcc_watch_arrive(State &S, unsigned *Shadow, bool OfWorkgroup) {
  S.Time += S.Time < LastTime;
  if (S.Mode & HasWarpBarriers)
    raise(clockOf(S, Shadow, OfWorkgroup), S.Time);
}

void __vkcc_watch_leave(State &S, unsigned *Shadow, bool OfWorkgroup) {
  if (S.Mode & HasWarpBarriers)
    S.Time = load(clockOf(S, Shadow, OfWorkgroup));
  if (OfWorkgroup)
    S.LastBarrier = S.Time, S.Fenced = 0;
}

void __vkcc_watch_report_race(State &S) {
  if (S.Race.Site != 0)
    __vkcc_report(S.Race.Site - 1, S.Race.OtherSite, S.Race.Threads, 0);
}

void __vkcc_watch_report_unwritten(State &S) {
  if (S.UnwrittenSite != 0)
    __vkcc_report(S.UnwrittenSite - 1, 0, 0, 0);
}
}
// NOLINTEND(bugprone-reserved-identifier)
