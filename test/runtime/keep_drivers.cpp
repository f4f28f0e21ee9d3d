// The Vulkan loader unloads a driver with its last instance. LeakSanitizer would then take what
// the driver's globals held for a leak.
extern "C" int dlclose(void *) { return 0; }
