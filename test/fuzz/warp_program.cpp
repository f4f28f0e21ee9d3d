// Random programs of CUDA's masked warp operations in divergent code.
//
// A *script* is a list of operations that every lane performs in order, unless it returns. The
// generator writes a script out as control flow in which lanes take different ways through different
// copies of the operations. So the lanes always can meet, and the result does not depend on timing.
#include "program.hpp"

namespace fuzz {
namespace {

using Script = std::span<const std::string>;

class Generator {
public:
  Generator(unsigned seed, const Pruned &pruned) : seed_(seed), choices_(seed, pruned) {}

  Program generate();

private:
  std::string condition();
  std::string operation(const std::string &mask);
  std::string work();
  std::string spread(Script script, unsigned depth);
  std::string repeated(const std::string &operation, unsigned depth);
  std::string phase();

  unsigned seed_;
  Choices choices_;
  bool returns_ = choices_.percent(40);
  const char *board_ = choices_.one_of({"shared_board", "reinterpret_cast<u32 *>(slots)"});
  unsigned names_ = 0;
  /// Each copy of an operation is compiled, so there must not be too many.
  int copies_left_ = 10;
};

std::string Generator::condition() {
  return fill(choices_.one_of(
                  {"(h >> $ & 1) != 0", "in[$] % 3 == 0", "lane % 16 < $", "(lane ^ $) % 2 == 0"}),
              {choices_.below(16)});
}

/// The prelude's `exchange` and `pass_on` each take more than one built-in.
std::string Generator::operation(const std::string &mask) {
  switch (choices_.below(6)) {
  case 0:
    return fill("h = mix(h, __vkcc_warp_ballot($, $));\n", {condition(), mask});
  case 1:
    return fill("h = mix(h, pass_on(board, h, $));\n", {mask});
  case 2:
    return fill("wide += exchange(wide ^ h, h, $);\n", {mask});
  case 3:
    return fill("real = exchange(real + f32(h % 8), lane + 1, $);\n", {mask});
  default:
    return fill("h = mix(h, exchange(h, in[$], $));\n", {choices_.below(16), mask});
  }
}

std::string Generator::work() {
  return choices_.part<std::string>("", [&] {
    if (returns_ && choices_.percent(20))
      return fill("if (h % $ == 0) return finish();\n", {choices_.between(5, 13)});
    return fill(
        choices_.one_of({"h = mix(h, $);\n", "if (h % 2 != 0) wide += $;\n", "out[lane] += $;\n",
                         "for (u32 i = 0; i < h % 4; ++i) real += $;\n"}),
        {choices_.below(100)});
  });
}

std::string Generator::spread(Script script, unsigned depth) {
  if (script.size() > 1 && (depth == 0 || choices_.percent(40))) {
    const unsigned cut = choices_.between(1, script.size() - 1);
    return fill("$$", {spread(script.first(cut), depth), spread(script.subspan(cut), depth)});
  }
  std::string plain;
  for (const std::string &each : script)
    plain += each;
  if (depth == 0 || copies_left_ <= 0 || choices_.percent(15))
    return fill("$$", {plain, work()});
  copies_left_ -= static_cast<int>(script.size());
  const auto copy = [&] { return spread(script, depth - 1); };
  return choices_.part(plain, [&] {
    const std::string name = fill("c$", {names_++});
    switch (choices_.below(6)) {
    case 0: // one after the other
      return fill("{\nconst bool @ = $;\nif (@) {\n$}\n$if (!@) {\n$}\n}\n",
                  {name, condition(), copy(), work(), copy()});
    case 1:
      return fill("switch (h % 3) {\ncase 0: {\n$} break;\ncase 1: h += 1; [[fallthrough]];\n"
                  "default: {\n$}\n}\n",
                  {copy(), copy()});
    case 2: // the same copy, in different iterations
      return fill(
          "for (u32 @ = 0, turn = h % 3; @ <= all[0] % 2 + 2; ++@) {\nif (@ == turn) {\n$}\n$}\n",
          {name, copy(), work()});
    case 3:
      return fill("for (u32 @ = h % 3;; --@) {\nif (@ == 0) {\n$break;\n}\n$}\n",
                  {name, copy(), work()});
    default:
      return fill("if ($) {\n$$} else {\n$}\n", {condition(), work(), copy(), copy()});
    }
  });
}

/// One operation three times, divided differently in each lane.
std::string Generator::repeated(const std::string &operation, unsigned depth) {
  const auto copy = [&] { return spread({&operation, 1}, depth); };
  const std::string name = fill("c$", {names_++});
  if (choices_.percent(50))
    return fill("{\nu32 @ = 0;\nfor (const u32 early = h % 4; @ < early; ++@) {\n$}\n$"
                "for (; @ < 3; ++@) {\n$}\n}\n",
                {name, copy(), work(), copy()});
  return fill("{\nconst bool @ = $;\nif (@) {\n$}\n$$if (!@) {\n$}\n}\n",
              {name, condition(), copy(), operation, operation, copy()});
}

/// Operations under one mask: of the warp, of each tile, or of some lanes while the others pass by.
std::string Generator::phase() {
  return choices_.part<std::string>("", [&] {
    const unsigned kind = choices_.below(4);
    const std::string mask = kind == 0   ? "0xffU << (lane & 24)"
                             : kind == 1 ? fill("$U", {static_cast<unsigned>(choices_.bits()) | 3})
                                         : "~0U";
    std::vector<std::string> script(choices_.between(1, 3));
    for (std::string &each : script)
      each = operation(mask);
    const std::string text = choices_.percent(25) ? repeated(script[0], 1) : spread(script, 2);
    return kind == 1 ? fill("if (($ >> lane % 32 & 1) != 0) {\n$}\n", {mask, text}) : text;
  });
}

Program Generator::generate() {
  std::string body = phase();
  switch (choices_.below(5)) {
  case 0:
    body += "vkcc::barrier();\n" + phase();
    break;
  case 1:
    body = fill("for (u32 round = 0; round <= all[1] % 2; ++round) {\n$vkcc::barrier();\n$}\n",
                {body, phase()});
    break;
  case 2:
    body += phase();
    break;
  default:
    break;
  }
  return {
      seed_,
      fill("extern \"C\" VKCC_KERNEL void p$(const u32 *all, u32 *out, u8 *, u8 *slots, u8 *) {\n"
           "const u32 lane = vkcc::local_id(0), *in = all + lane * inputs_per_lane;\n"
           "VKCC_SHARED u32 shared_board[lanes];\nu32 *board = $, h = in[15] + lane * 0x9e3779b9;\n"
           "u64 wide = u64(in[0]) << 32 | lane;\nf32 real = lane;\n"
           "const auto finish = [&] { out[lane] += mix(mix(h, wide), real); };\n$finish();\n}\n",
           {seed_, board_, body}),
      choices_.parts()};
}

} // namespace

Program warp_program(unsigned seed, const Pruned &pruned) {
  return Generator(seed, pruned).generate();
}

} // namespace fuzz
