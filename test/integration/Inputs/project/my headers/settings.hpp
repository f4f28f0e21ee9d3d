constexpr int from_header = 100;

// A warning, unless this is a system header.
inline void untidy() { int unused; }
