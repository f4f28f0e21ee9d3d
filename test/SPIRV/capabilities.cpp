// A module declares a capability only if it uses it.
// DEFINE: %{needs} = --emit=asm -o - %s | FileCheck %s --implicit-check-not=OpCapability --check-prefixes=CHECK
// CHECK: OpCapability Shader
#include <vkcc/kernel.hpp>

// RUN: vkcc -DTYPE=float %{needs},ADDRESSES
// RUN: vkcc -DTYPE=double %{needs},FLOAT64,ADDRESSES
// RUN: vkcc -DTYPE=long %{needs},INT64,ADDRESSES
// RUN: vkcc -DTYPE=short %{needs},STORAGE16,ADDRESSES
// RUN: vkcc -DTYPE=char %{needs},STORAGE8,ADDRESSES
// RUN: vkcc -DTYPE=double --profile=no-fp64 %{needs},ADDRESSES
// RUN: vkcc -DTYPE=double --profile=baseline --float64=emulate %{needs}
// RUN: vkcc -DTYPE=long --profile=baseline %{needs}
// RUN: vkcc -DTYPE=char --profile=baseline %{needs}
#ifdef TYPE
VKCC_KERNEL void square(TYPE *x) { x[vkcc::global_id(0)] *= x[0]; }
#endif

// RUN: vkcc -DATOMIC=float %{needs},ADDRESSES,FLOAT-ADD
// RUN: vkcc -DATOMIC=float --float-atomics=loop %{needs},ADDRESSES
// RUN: vkcc -DATOMIC=long %{needs},INT64,INT64-ATOMICS,ADDRESSES
#ifdef ATOMIC
VKCC_KERNEL void add(ATOMIC *x) { vkcc::atomic::add(x, 1); }
#endif

// RUN: vkcc -DLANES=any --profile=baseline %{needs},SUBGROUP,VOTE
// RUN: vkcc -DLANES=sum --profile=baseline %{needs},SUBGROUP,ARITHMETIC
#ifdef LANES
VKCC_KERNEL void lanes(int *x) { *x = vkcc::subgroup::LANES(*x); }
#endif

// Copying wide integers, indexing with them and float math need nothing wide.
// RUN: vkcc -DINCIDENTAL --pointers=descriptor %{needs}
#ifdef INCIDENTAL
VKCC_KERNEL void incidental(long *l, float *f) {
  const unsigned long i = vkcc::global_id(0);
  l[i] = l[i + 1];
  f[i] = __builtin_sinf(f[i]) / __builtin_powf(f[0], f[1]);
}
#endif

// FLOAT64: OpCapability Float64
// INT64: OpCapability Int64
// INT64-ATOMICS: OpCapability Int64Atomics
// SUBGROUP: OpCapability GroupNonUniform
// VOTE: OpCapability GroupNonUniformVote
// ARITHMETIC: OpCapability GroupNonUniformArithmetic
// STORAGE16: OpCapability StorageBuffer16BitAccess
// STORAGE8: OpCapability StorageBuffer8BitAccess
// ADDRESSES: OpCapability PhysicalStorageBufferAddresses
// FLOAT-ADD: OpCapability AtomicFloat32AddEXT
