// Random programs of subgroup operations under divergent control flow. Each piece is made as source
// text and as a function that simulates it for a whole subgroup, with a mask of the lanes that the
// source says are there together.
#include "program.hpp"
#include "shape.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace fuzz {
namespace {

using Word = std::uint32_t;
using Mask = std::uint64_t;
using Values = std::array<Word, 64>;

constexpr unsigned variables = 3, deepest = 3;

struct Subgroup {
  std::array<Values, variables> v{};
  std::array<Values, deepest> counters{};
  /// The lanes that wait at the end of the innermost loop, its iteration, or the innermost call.
  Mask broken = 0, continued = 0, returned = 0;
};

struct Expression {
  std::string text;
  std::function<Values(const Subgroup &, Mask)> evaluate;
};

struct Statement {
  std::string text{};
  /// Returns the lanes that go on to the next statement.
  std::function<Mask(Subgroup &, Mask)> run = [](Subgroup &, Mask here) { return here; };
};

template <class F> void for_lanes(Mask here, F function) {
  for (; here != 0; here &= here - 1)
    function(static_cast<unsigned>(std::countr_zero(here)));
}

template <class F> Values per_lane(Mask here, F function) {
  Values values{};
  for_lanes(here, [&](unsigned lane) { values[lane] = function(lane); });
  return values;
}

Mask where(const Values &values, Mask here, Word wanted = 1) {
  Mask found = 0;
  for_lanes(here, [&](unsigned lane) { found |= Mask{values[lane] == wanted} << lane; });
  return found;
}

Word sum(const Values &x, Mask here) {
  Word total = 0;
  for_lanes(here, [&](unsigned lane) { total += x[lane]; });
  return total;
}

Word largest(const Values &x, Mask here) {
  return std::ranges::max(per_lane(here, [&](unsigned lane) { return x[lane]; }));
}
Mask odd(const Values &x, Mask here) {
  return where(per_lane(here, [&](unsigned lane) { return x[lane] % 2; }), here);
}
Mask before(unsigned lane) { return (Mask{1} << lane) - 1; }

struct Operation {
  const char *pattern;
  Word (*result)(const Values &x, Mask here, unsigned lane);
};

constexpr Operation operations[] = {
    {"subgroup::sum($)", [](const Values &x, Mask here, unsigned) { return sum(x, here); }},
    {"subgroup::max($)", [](const Values &x, Mask here, unsigned) { return largest(x, here); }},
    {"subgroup::inclusive_sum($)",
     [](const Values &x, Mask here, unsigned lane) {
       return sum(x, here & before(lane)) + x[lane];
     }},
    {"subgroup::exclusive_max($)",
     [](const Values &x, Mask here, unsigned lane) { return largest(x, here & before(lane)); }},
    {"subgroup::ballot($ % 2 != 0).words[0]",
     [](const Values &x, Mask here, unsigned) { return static_cast<Word>(odd(x, here)); }},
    {"subgroup::ballot_count(true)",
     [](const Values &, Mask here, unsigned) -> Word { return std::popcount(here); }},
    {"u32(subgroup::any($ % 2 != 0))",
     [](const Values &x, Mask here, unsigned) -> Word { return odd(x, here) != 0; }},
    {"u32(subgroup::all($ % 2 != 0))",
     [](const Values &x, Mask here, unsigned) -> Word { return odd(x, here) == here; }},
    {"u32(subgroup::elect())",
     [](const Values &, Mask here, unsigned lane) -> Word { return (here & before(lane)) == 0; }},
    {"subgroup::broadcast_first($)",
     [](const Values &x, Mask here, unsigned) { return x[std::countr_zero(here)]; }},
    {"subgroup::shuffle($, subgroup::max(subgroup::lane()))",
     [](const Values &x, Mask here, unsigned) { return x[std::bit_width(here) - 1]; }},
};

struct Context {
  unsigned nesting = 0, loops = 0;
  bool can_break = false, can_continue = false, in_call = false;
};

class Generator {
public:
  Generator(unsigned seed, const Pruned &pruned) : seed_(seed), choices_(seed, pruned) {}

  Program generate();

private:
  Expression below(unsigned count);
  Expression condition(Context context);
  Statement assignment();
  Statement branch(Context context);
  Statement cases(Context context);
  Statement loop(Context context);
  Statement call(Context context);
  Statement leave(Context context);
  Statement statement(Context context);
  Statement block(Context context, unsigned count);

  unsigned seed_;
  Choices choices_;
  unsigned statements_left_ = 16;
};

Expression Generator::below(unsigned count) {
  const unsigned from = choices_.below(variables), shift = choices_.below(3) * 9;
  return {fill("(v$ >> $) % $", {from, shift, count}), [=](const Subgroup &group, Mask here) {
            return per_lane(here,
                            [&](unsigned lane) { return (group.v[from][lane] >> shift) % count; });
          }};
}

Expression Generator::condition(Context context) {
  const Expression number = below(choices_.between(2, 3));
  if (context.loops == 0 || choices_.percent(60))
    return {number.text + " == 1", number.evaluate};
  const unsigned level = context.loops - 1;
  return {fill("$ == i$", {number.text, level}), [=](const Subgroup &group, Mask here) {
            const Values values = number.evaluate(group, here);
            return per_lane(
                here, [&](unsigned lane) { return values[lane] == group.counters[level][lane]; });
          }};
}

Statement Generator::assignment() {
  const unsigned to = choices_.below(variables), from = choices_.below(variables);
  Operation operation = choices_.pick(operations);
  if (choices_.percent(25))
    operation = {"$", [](const Values &x, Mask, unsigned lane) { return x[lane]; }};
  return {fill("v@ = v@ * 747796405 + $;\n", {to, fill(operation.pattern, {fill("v$", {from})})}),
          [=](Subgroup &group, Mask here) {
            const Values x = group.v[from];
            for_lanes(here, [&](unsigned lane) {
              group.v[to][lane] = group.v[to][lane] * 747796405 + operation.result(x, here, lane);
            });
            return here;
          }};
}

Statement Generator::branch(Context context) {
  const Expression test = condition(context);
  const Statement yes = block(context, choices_.between(1, 2));
  // Equal branches tempt an optimiser to merge them.
  const Statement no = choices_.percent(15) ? yes : block(context, choices_.below(3));
  return {fill("if ($) {\n$} else {\n$}\n", {test.text, yes.text, no.text}),
          [=](Subgroup &group, Mask here) {
            const Mask taken = where(test.evaluate(group, here), here);
            const Mask after_yes = yes.run(group, taken);
            return after_yes | no.run(group, here & ~taken);
          }};
}

/// Each case has one value and no fallthrough: Vulkan leaves open whether those join.
Statement Generator::cases(Context context) {
  context.can_break = false;
  const Expression selector = below(3);
  const std::array<Statement, 2> arms = {block(context, 1), block(context, 2)};
  return {fill("switch ($) {\ncase 0:\n$break;\ncase 1:\n$break;\n}\n",
               {selector.text, arms[0].text, arms[1].text}),
          [=](Subgroup &group, Mask here) {
            const Values values = selector.evaluate(group, here);
            Mask after = where(values, here, 2);
            for (Word i = 0; i < arms.size(); ++i)
              after |= arms[i].run(group, where(values, here, i));
            return after;
          }};
}

Statement Generator::loop(Context context) {
  const unsigned level = context.loops++;
  context.can_break = context.can_continue = true;
  const bool tests_first = choices_.percent(60);
  const Expression bound = choices_.percent(70)
                               ? below(4)
                               : Expression{"3", [](const Subgroup &, Mask here) {
                                              return per_lane(here, [](unsigned) { return 3; });
                                            }};
  const Statement body = block(context, choices_.between(1, 3));
  return {tests_first
              ? fill("for (i@ = 0; i@ < $; ++i@) {\n$}\n", {level, bound.text, body.text})
              : fill("i@ = 0;\ndo {\n$} while (++i@ < $);\n", {level, body.text, bound.text}),
          [=](Subgroup &group, Mask here) {
            const Mask outer_broken = std::exchange(group.broken, 0);
            const Mask outer_continued = std::exchange(group.continued, 0);
            for (Word i = 0; here != 0; ++i) {
              group.counters[level].fill(i);
              if (i > 0 || tests_first) {
                const Values bounds = bound.evaluate(group, here);
                const Mask done =
                    where(per_lane(here, [&](unsigned lane) { return i >= bounds[lane]; }), here);
                group.broken |= done;
                here &= ~done;
              }
              here = body.run(group, here);
              here |= std::exchange(group.continued, 0);
            }
            group.continued = outer_continued;
            return std::exchange(group.broken, outer_broken);
          }};
}

Statement Generator::call(Context context) {
  context.can_break = context.can_continue = false;
  context.in_call = true;
  const Statement body = block(context, 3);
  return {fill("[&] {\n$}();\n", {body.text}), [=](Subgroup &group, Mask here) {
            const Mask outer = std::exchange(group.returned, 0);
            body.run(group, here);
            group.returned = outer;
            return here;
          }};
}

Statement Generator::leave(Context context) {
  const Expression test = condition(context);
  const Statement last = block(context, choices_.below(2));
  const char *text = context.in_call ? "return" : "return finish()";
  Mask Subgroup::*waiting = &Subgroup::returned;
  if (context.can_break && choices_.percent(50)) {
    text = "break";
    waiting = &Subgroup::broken;
  } else if (context.can_continue && choices_.percent(70)) {
    text = "continue";
    waiting = &Subgroup::continued;
  }
  return {fill("if ($) {\n$$;\n}\n", {test.text, last.text, text}),
          [=](Subgroup &group, Mask here) {
            const Mask taken = where(test.evaluate(group, here), here);
            const Mask leaving = last.run(group, taken);
            group.*waiting |= leaving;
            return here & ~taken;
          }};
}

Statement Generator::statement(Context context) {
  if (statements_left_ == 0 || context.nesting++ >= deepest)
    return assignment();
  --statements_left_;
  const unsigned kind = choices_.below(20);
  if (kind < (context.nesting > 1 ? 5 : 1))
    return leave(context);
  if (kind < 8)
    return choices_.percent(50) ? branch(context) : loop(context);
  if (kind < 10)
    return choices_.percent(50) ? cases(context) : call(context);
  return assignment();
}

Statement Generator::block(Context context, unsigned count) {
  Statement all;
  for (; count > 0; --count) {
    const Statement next = choices_.part(Statement{}, [&] { return statement(context); });
    all = {all.text + next.text, [first = all.run, second = next.run](Subgroup &group, Mask here) {
             return second(group, first(group, here));
           }};
  }
  return all;
}

Program Generator::generate() {
  const Statement body = block({}, 5);
  const auto simulate = [run = body.run](std::span<const Word> in, unsigned size) {
    Words out(outputs);
    for (unsigned first = 0; first < lanes; first += size) {
      const Mask here = before(std::min(size, lanes - first));
      Subgroup group;
      for (unsigned i = 0; i < variables; ++i)
        group.v[i] =
            per_lane(here, [&](unsigned lane) { return in[(first + lane) * inputs_per_lane + i]; });
      run(group, here);
      for_lanes(here, [&](unsigned lane) {
        out[first + lane] = group.v[0][lane] + 3 * group.v[1][lane] + 5 * group.v[2][lane];
      });
    }
    return out;
  };
  return {seed_,
          fill("extern \"C\" VKCC_KERNEL void p$(const u32 *in, u32 *out, u8 *, u8 *, u8 *) {\n"
               "in += vkcc::local_id(0) * inputs_per_lane;\n"
               "u32 v0 = in[0], v1 = in[1], v2 = in[2], i0 = 0, i1 = 0, i2 = 0;\n"
               "const auto finish = [&] { out[vkcc::local_id(0)] = v0 + 3 * v1 + 5 * v2; };\n"
               "$finish();\n}\n",
               {seed_, body.text}),
          choices_.parts(), simulate};
}

} // namespace

Program subgroup_program(unsigned seed, const Pruned &pruned) {
  return Generator(seed, pruned).generate();
}

} // namespace fuzz
