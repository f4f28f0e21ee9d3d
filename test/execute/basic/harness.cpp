// The harness notices when the device and the host differ.
#include "../execute.hpp"

#ifdef __VKCC__
constexpr u32 on_device = 1;
#else
constexpr u32 on_device = 0;
#endif

VKCC_KERNEL void differs(const u32 *in, u32 *out, u32 kind) {
  Lane lane{in, out};
  if (kind == 0)
    out[1] = on_device;
  else if (kind == 1)
    SAME(7, on_device);
  else if (kind == 2)
    NEAR(2, 1 + float(on_device) * 3 * 0x1p-23F);
  else
    printf("%u\n", on_device);
}
TEST(differences_are_found) {
  LAUNCH(differs, 1, 1).fails("byte 4: device 0x00000001")(nullptr, zeros<u32>(1), 0);
  LAUNCH(differs, 1, 1).fails("line 15, value 2")(nullptr, zeros<u32>(2), 1);
  LAUNCH(differs, 1, 1).fails("line 17, value 1")(nullptr, zeros<u32>(1), 2);
  LAUNCH(differs, 1, 1).fails("the device printed")(nullptr, zeros<u32>(1), 3);
}
