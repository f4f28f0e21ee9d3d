// Short names for the integer types, in kernels that test them.
#pragma once

using i8 = signed char;
using u8 = unsigned char;
using i16 = short;
using u16 = unsigned short;
using i32 = int;
using u32 = unsigned;
using i64 = long;
using u64 = unsigned long;
using i128 = __int128_t;
using u128 = __uint128_t;
