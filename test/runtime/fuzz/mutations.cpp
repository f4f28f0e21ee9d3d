// Stands in for libFuzzer: gives a fuzz target the same small changes of its seeds on every run.
#include <fstream>
#include <random>
#include <sstream>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size);

int main(int argc, char **argv) {
  std::mt19937 random; // NOLINT(bugprone-random-generator-seed): the runs must be the same.
  for (int i = 1; i < argc; ++i) {
    const std::string seed = (std::ostringstream() << std::ifstream(argv[i]).rdbuf()).str();
    if (seed.empty())
      return 1;
    for (int run = 0; run < 1000; ++run) {
      std::string input = seed;
      for (int change = 0; change < run % 4; ++change) {
        // A digit for a digit keeps the syntax, and so gets further.
        const std::size_t at = random() % input.size();
        const std::size_t digit = input.find_first_of("0123456789", at);
        if (digit != input.npos && random() % 4 != 0)
          input[digit] = static_cast<char>('0' + random() % 10);
        else
          input[at] = static_cast<char>(random());
      }
      LLVMFuzzerTestOneInput(input.data(), input.size());
    }
  }
  return argc > 1 ? 0 : 1;
}
