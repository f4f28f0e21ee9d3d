// `cuda::std` is `std`.
#pragma once

namespace std {}
namespace cuda::std {
using namespace ::std;
} // namespace cuda::std
