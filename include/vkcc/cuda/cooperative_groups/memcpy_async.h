// Copies by a whole group. They are done at once, so waiting is only a barrier.
#pragma once

#include "../cooperative_groups.h"

namespace cooperative_groups {

/// Of elements.
template <class Group, class T>
void memcpy_async(const Group &group, T *to, size_t room, const T *from, size_t count) {
  for (size_t i = group.thread_rank(); i < min(room, count); i += group.size())
    to[i] = from[i];
}

/// Of bytes.
template <class Group, class T>
void memcpy_async(const Group &group, T *to, const T *from, size_t size) {
  size_t done = 0;
  if constexpr (!vkcc::detail::same<T, void>) {
    memcpy_async(group, to, size / sizeof(T), from, size / sizeof(T));
    done = size - size % sizeof(T);
  }
  memcpy_async(group, (char *)to + done, size - done, (const char *)from + done, size - done);
}

template <class Group> void wait(const Group &group) { group.sync(); }
template <unsigned, class Group> void wait_prior(const Group &group) { group.sync(); }

} // namespace cooperative_groups
