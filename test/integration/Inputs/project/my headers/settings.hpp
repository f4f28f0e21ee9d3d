constexpr int from_header = 100;
