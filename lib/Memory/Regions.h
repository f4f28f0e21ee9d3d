// Gives private, shared and constant variables the arrays that hold them.
//
// Variables of one space that one access may reach share an array, so that a pointer into any of
// them is just an index. The array has the type of its accesses if they agree, else it has words.
// Shared memory that is only written in parts of 8 or 16 bits has elements of that size.
#pragma once

#include "Analysis/Origins.h"

#include <deque>

namespace vkcc {

constexpr uint64_t MaxPrivateBytes = 512 * 1024;

/// These bits of a tag tell its space.
constexpr uint32_t SpaceOfTag = 0xFFF00000;
constexpr uint32_t firstTag(Space Where) { return 0x7F000000 | uint32_t(Where) << 20; }

struct Region {
  Space Where = Space::Private;
  /// The high word of pointers into the region. No device address or descriptor tag is like it.
  uint32_t Tag = 0;
  uint64_t Size = 0;
  /// Null if nothing accesses the region.
  Type *Element = nullptr;
  GlobalVariable *Storage = nullptr;
};

class Regions {
public:
  /// Refuses variables that pass the limits on size.
  Regions(Program &P, Function &F, const Origins &From);

  /// The region of the origin `Index`, or null if that is no variable.
  const Region *of(unsigned Index) const { return Places[Index].first; }
  uint64_t offsetOf(unsigned Index) const { return Places[Index].second; }

  /// Stores to each local array at the function's start. If NVIDIA's driver finds all other stores
  /// dead, it loses the values that meet a load from the array in a phi.
  void touchLocals() const;

private:
  void group();
  void chooseElements();
  void chooseSmallElements();
  void createStorage(Region &R);
  void writeConstant(const Constant &C, MutableArrayRef<char> Bytes);

  Program &P;
  Function &F;
  const Origins &From;
  std::deque<Region> All;
  std::vector<std::pair<Region *, uint64_t>> Places;
};

} // namespace vkcc
