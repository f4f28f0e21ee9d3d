#include "exec/matrix_probe.hpp"

#include "module/instructions.hpp"
#include "module/matrices.hpp"

#include <vkcc/abi.h>

#include <map>
#include <random>
#include <set>

namespace vkcc::rt {
namespace {

constexpr std::uint32_t warp = 32, input_words = 256;

struct Kind {
  std::string_view part;
  std::uint32_t rows, columns;
  std::string_view element;

  std::uint32_t bits() const {
    return element.ends_with('8') ? 8 : element.ends_with("16") ? 16 : 32;
  }
  std::uint32_t length() const { return rows * columns / warp; }

  /// The position, by rows, of one of a lane's elements.
  std::uint32_t position(std::uint32_t lane, std::uint32_t index) const {
    const std::uint32_t run = part == "sum" ? 2 : 32 / bits(), block = index / run;
    const std::uint32_t blocks_in_line = (part == "b" ? rows : columns) / (4 * run);
    const std::uint32_t line = lane / 4 + block / blocks_in_line * 8;
    const std::uint32_t place = (block % blocks_in_line * 4 + lane % 4) * run + index % run;
    return part == "b" ? place * columns + line : line * columns + place;
  }
};

std::vector<Kind> kinds_in(const MatrixShape &shape) {
  const Kind a{"a", shape.m, shape.k, shape.a};
  if (shape.m != 16 || (shape.n != 8 && shape.n != 16) ||
      (shape.k * a.bits() != 256 && (shape.k != 8 || shape.a != "f16")))
    return {};
  return {a, {"b", shape.k, shape.n, shape.b}, {"sum", shape.m, shape.n, shape.sum}};
}

/// Writes the kernel as the compiler would.
class Writer {
public:
  Writer() {
    const std::uint32_t array = type(spv::OpTypeRuntimeArray, {word_});
    const std::uint32_t block = type(spv::OpTypeStruct, {array});
    buffer_ = variable(spv::StorageClassStorageBuffer, block);
    index_ = variable(spv::StorageClassInput, word_);
    append(notes_, spv::OpMemberDecorate, Words{block, 0, spv::DecorationOffset, 0});
    for (const Words &decoration :
         {Words{array, spv::DecorationArrayStride, 4}, Words{block, spv::DecorationBlock},
          Words{buffer_, spv::DecorationDescriptorSet, 0},
          Words{buffer_, spv::DecorationBinding, 0},
          Words{index_, spv::DecorationBuiltIn, spv::BuiltInLocalInvocationIndex}})
      append(notes_, spv::OpDecorate, decoration);
    const std::uint32_t nothing = type(spv::OpTypeVoid, {});
    main_ = op(spv::OpFunction, nothing, {0, type(spv::OpTypeFunction, {nothing})});
    append(body_, spv::OpLabel, Words{next_++});
    lane_ = op(spv::OpLoad, word_, {index_});
  }

  /// Each lane writes the length and then the elements, from `first` on and a warp apart.
  void add(const Kind &kind, std::uint32_t first) {
    const std::uint32_t plain = type(spv::OpTypeInt, {kind.bits(), 0});
    const std::uint32_t element = kind.element == "bf16" ? type(spv::OpTypeInt, {16, 1})
                                  : kind.element.starts_with('f')
                                      ? type(spv::OpTypeFloat, {kind.bits()})
                                      : plain;
    const std::uint32_t matrix =
        type(spv::OpTypeCooperativeMatrixNV,
             {element, constant(spv::ScopeSubgroup), constant(kind.rows), constant(kind.columns)});
    Words name{matrix};
    append(name, string_words(text(VKCC_MATRIX_PREFIX, kind.part)));
    append(names_, spv::OpName, name);
    if (kind.bits() < 32)
      capabilities_.insert(kind.bits() == 8 ? spv::CapabilityInt8 : spv::CapabilityInt16);
    if (kind.element == "f16")
      capabilities_.insert(spv::CapabilityFloat16);

    const std::uint32_t by_rows = global(spv::OpConstantFalse, type(spv::OpTypeBool, {}), {});
    const std::uint32_t loaded =
        op(spv::OpCooperativeMatrixLoadNV, matrix,
           {address(constant(0)), constant(kind.columns * kind.bits() / 32), by_rows});
    store(first, op(spv::OpCooperativeMatrixLengthNV, word_, {matrix}));
    for (std::uint32_t index = 0; index < kind.length(); ++index) {
      std::uint32_t value = op(spv::OpCompositeExtract, element, {loaded, index});
      if (element != plain)
        value = op(spv::OpBitcast, plain, {value});
      store(first += warp, plain == word_ ? value : op(spv::OpUConvert, word_, {value}));
    }
  }

  Words finish() const {
    Words out{spv::MagicNumber, 0x10300, 0, next_, 0};
    for (const std::uint32_t capability : capabilities_)
      append(out, spv::OpCapability, Words{capability});
    append_extension(out, "SPV_NV_cooperative_matrix");
    append(out, spv::OpMemoryModel, Words{spv::AddressingModelLogical, spv::MemoryModelGLSL450});
    Words entry{spv::ExecutionModelGLCompute, main_};
    append(entry, string_words("main"));
    entry.push_back(index_);
    append(out, spv::OpEntryPoint, entry);
    append(out, spv::OpExecutionMode, Words{main_, spv::ExecutionModeLocalSize, warp, 1, 1});
    for (const Words *section : {&names_, &notes_, &globals_, &body_})
      append(out, *section);
    append(out, spv::OpReturn, {});
    append(out, spv::OpFunctionEnd, {});
    return with_khronos_matrices(out);
  }

private:
  std::uint32_t type(spv::Op opcode, Words operands) {
    const auto [found, added] = types_.try_emplace({opcode, operands}, next_);
    operands.insert(operands.begin(), found->second);
    if (added) {
      ++next_;
      append(globals_, opcode, operands);
    }
    return found->second;
  }

  std::uint32_t define(Words &section, spv::Op opcode, std::uint32_t of_type, Words operands) {
    operands.insert(operands.begin(), {of_type, next_});
    append(section, opcode, operands);
    return next_++;
  }

  std::uint32_t op(spv::Op opcode, std::uint32_t of_type, const Words &operands) {
    return define(body_, opcode, of_type, operands);
  }
  std::uint32_t global(spv::Op opcode, std::uint32_t of_type, const Words &operands) {
    return define(globals_, opcode, of_type, operands);
  }
  std::uint32_t constant(std::uint32_t value) { return global(spv::OpConstant, word_, {value}); }
  std::uint32_t variable(std::uint32_t storage, std::uint32_t of_type) {
    return global(spv::OpVariable, type(spv::OpTypePointer, {storage, of_type}), {storage});
  }
  std::uint32_t address(std::uint32_t index) {
    return op(spv::OpAccessChain, type(spv::OpTypePointer, {spv::StorageClassStorageBuffer, word_}),
              {buffer_, constant(0), index});
  }
  void store(std::uint32_t first, std::uint32_t value) {
    const std::uint32_t pointer = address(op(spv::OpIAdd, word_, {lane_, constant(first)}));
    append(body_, spv::OpStore, Words{pointer, value});
  }

  std::uint32_t next_ = 1;
  std::set<std::uint32_t> capabilities_{spv::CapabilityShader, spv::CapabilityCooperativeMatrixNV};
  std::map<std::pair<spv::Op, Words>, std::uint32_t> types_;
  Words names_, notes_, globals_, body_;
  std::uint32_t word_ = type(spv::OpTypeInt, {32, 0});
  std::uint32_t buffer_ = 0, index_ = 0, main_ = 0, lane_ = 0;
};

} // namespace

MatrixProbe::MatrixProbe(const MatrixShape &shape) : after(input_words) {
  std::minstd_rand random; // NOLINT(bugprone-random-generator-seed): always the same matrices.
  // No element is a NaN or a denormal, whatever its type.
  for (std::uint32_t &word : after)
    word = (random() & 0x3fff3fff) | 0x04000400;
  before = after;
  Writer writer;
  for (const Kind &kind : kinds_in(shape)) {
    writer.add(kind, after.size());
    after.insert(after.end(), warp, kind.length());
    for (std::uint32_t index = 0; index < kind.length(); ++index)
      for (std::uint32_t lane = 0; lane < warp; ++lane) {
        const std::uint32_t bit = kind.position(lane, index) * kind.bits();
        after.push_back(before[bit / 32] >> bit % 32 & UINT32_MAX >> (32 - kind.bits()));
      }
  }
  before.resize(after.size());
  code = writer.finish();
}

} // namespace vkcc::rt
