// Shared memory through which the invocations of a workgroup hand each other values of any type.
#pragma once

#include "lanes.hpp"

namespace vkcc::detail {

/// Room for a T that may have no default constructor.
template <class T> union room_for {
  room_for() {} // NOLINT(modernize-use-equals-default): that one may be deleted.
  T value;
};

/// Scratch memory holds only words, so that types can share it, narrowed ones too.
template <class T>
VKCC_DETAIL_ATTRIBUTE(annotate("vkcc.moves_bytes"))
void store_words(unsigned *to, T value) {
  static_assert(__is_trivially_copyable(T), "only trivially copyable types move within a group");
  unsigned words[words_in<T>] = {};
  __builtin_memcpy(words, static_cast<const void *>(&value), sizeof(T));
  for (unsigned i = 0; i < words_in<T>; ++i)
    to[i] = words[i];
}

template <class T>
VKCC_DETAIL_ATTRIBUTE(annotate("vkcc.moves_bytes"))
T load_words(const unsigned *from) {
  unsigned words[words_in<T>];
  for (unsigned i = 0; i < words_in<T>; ++i)
    words[i] = from[i];
  room_for<T> result;
  __builtin_memcpy(static_cast<void *>(&result.value), words, sizeof(T));
  return result.value;
}

/// It needs no initial value.
template <unsigned Words> struct scratch {
  /// Sets of slots; see `scan_workgroup`.
  unsigned posted, incomplete;
  unsigned words[Words];
};

/// All the collectives of a kernel share this one.
inline scratch<256> &library_scratch() {
  static VKCC_DETAIL_ATTRIBUTE(annotate("vkcc.shared")) scratch<256> memory;
  return memory;
}

/// Scratch memory as an array of T, which some invocations write and then all may read.
template <class T, unsigned Words> class board {
  static constexpr unsigned size = words_in<T>;
  /// A value that does not fit goes through in pieces, and every invocation keeps a copy.
  static constexpr bool fits = size <= Words;

public:
  static constexpr unsigned slots = fits ? Words / size : 1;

  explicit board(scratch<Words> &memory) : words_(memory.words) {}

  /// The whole workgroup calls this. Those whose `slot` exists write `value` there, and call
  /// `also`. The first barrier waits for the readers of whatever was there before.
  template <class Also> void post(const T &value, unsigned slot, Also also) {
    __vkcc_barrier();
    if (slot < slots) {
      also();
      store_words(fits ? words_ + slot * size : copy_, value);
    }
    if constexpr (fits)
      __vkcc_barrier();
    else
      spread_copy(slot == 0);
  }
  void post(const T &value, unsigned slot) {
    post(value, slot, [] {});
  }

  T read(unsigned slot) const { return load_words<T>(fits ? words_ + slot * size : copy_); }

private:
  void spread_copy(bool writes) {
    for (unsigned first = 0; first < size; first += Words) {
      const unsigned count = size - first < Words ? size - first : Words;
      if (first != 0)
        __vkcc_barrier();
      for (unsigned i = 0; writes && i < count; ++i)
        words_[i] = copy_[first + i];
      __vkcc_barrier();
      for (unsigned i = 0; i < count; ++i)
        copy_[first + i] = words_[i];
    }
  }

  unsigned *words_;
  unsigned copy_[fits ? 1 : size];
};

} // namespace vkcc::detail
