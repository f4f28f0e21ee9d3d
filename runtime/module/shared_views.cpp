#include "module/shared_views.hpp"

#include "module/instructions.hpp"

#include <vkcc/abi.h>

#include <algorithm>
#include <map>
#include <utility>

namespace vkcc::rt {
namespace {

/// The extension needs SPIR-V 1.4, in which an entry point lists all its variables.
constexpr std::size_t version_word = 1;
constexpr std::uint32_t least_version = 0x10400;

class SharedLayout {
public:
  explicit SharedLayout(const Words &words)
      : all_(instructions(words)), out_(words.begin(), words.begin() + header_words) {
    std::map<std::uint32_t, std::uint32_t> named; // A kernel may have such a name too.
    for (const Instruction &each : all_)
      if (each.opcode() == spv::OpName && each.string(1) == VKCC_BYTE_VIEW_NAME)
        named[each.operand(0)] = 1;
      else if (each.opcode() == spv::OpName && each.string(1) == VKCC_SHORT_VIEW_NAME)
        named[each.operand(0)] = 2;
      else if (each.opcode() == spv::OpAccessChain && named.contains(each.operand(1)))
        view_sizes_.insert(*named.find(each.operand(1)));
  }

  std::optional<Words> run() && {
    if (view_sizes_.empty())
      return std::nullopt;
    const auto code = std::ranges::find(all_, spv::OpFunction, &Instruction::opcode);
    std::ranges::for_each(all_.begin(), code, [&](const Instruction &each) { note(each); });
    if (!place_variables())
      return std::nullopt;
    std::ranges::for_each(code, all_.end(), [&](const Instruction &each) { rewrite(each); });

    out_[version_word] = std::max(out_[version_word], least_version);
    for (const spv::Capability needed :
         {spv::CapabilityInt8, spv::CapabilityInt16,
          spv::CapabilityWorkgroupMemoryExplicitLayoutKHR,
          spv::CapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR,
          spv::CapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR})
      append(out_, spv::OpCapability, Words{needed});
    append_extension(extension_, "SPV_KHR_workgroup_memory_explicit_layout");
    std::ranges::for_each(all_.begin(), code, [&](const Instruction &each) { copy(each); });
    append(out_, declarations_);
    append(out_, functions_);
    return std::move(out_);
  }

private:
  struct Array {
    std::uint32_t element, length, offset = 0;
  };

  void note(const Instruction &each) {
    if (const auto id = each.result())
      globals_.emplace(*id, each);
    if (each.opcode() == spv::OpTypeInt)
      integers_[each.operand(1) / 8] = each.operand(0);
    if (each.opcode() != spv::OpVariable)
      return;
    interface_.push_back(each.operand(1));
    if (each.operand(2) == spv::StorageClassWorkgroup) {
      const Instruction &array = global(global(each.operand(0)).operand(2));
      shared_[each.operand(1)] = {array.operand(1), array.operand(2)};
    }
  }

  const Instruction &global(std::uint32_t id) const {
    if (!globals_.contains(id))
      reject("it is damaged: a shared variable has no type");
    return globals_.at(id);
  }
  std::uint32_t size_of(std::uint32_t number_type) const {
    return global(number_type).operand(1) / 8;
  }

  /// The most aligned sizes come first, which leaves no gaps, and one that is set at launch last.
  bool place_variables() {
    std::uint32_t end = 0, open = 0;
    for (const std::uint32_t alignment : {16, 8, 4, 2, 1, 0})
      for (auto &[id, array] : shared_) {
        const Instruction &length = global(array.length);
        const std::uint32_t size = size_of(array.element);
        const std::uint32_t bytes =
            length.opcode() == spv::OpConstant ? length.operand(2) * size : 0;
        if (std::min(bytes & -bytes, 16U) != alignment)
          continue;
        array.offset = bytes != 0 ? end : end + -end % most_view_padding;
        end += bytes;
        open += bytes == 0;
        declare_block(id, array, size);
      }
    return open <= 1;
  }

  std::uint32_t new_id() { return out_[id_bound_word]++; }

  std::uint32_t declare_type(spv::Op opcode, Words operands) {
    operands.insert(operands.begin(), new_id());
    append(declarations_, opcode, operands);
    return operands.front();
  }
  std::uint32_t integer(std::uint32_t size) {
    std::uint32_t &type = integers_[size];
    return type = type != 0 ? type : declare_type(spv::OpTypeInt, {8 * size, 0});
  }
  std::uint32_t word(std::uint32_t value) {
    const Words operands{integer(4), new_id(), value};
    append(declarations_, spv::OpConstant, operands);
    return operands[1];
  }
  std::uint32_t pointer_to(std::uint32_t type) {
    return declare_type(spv::OpTypePointer, {spv::StorageClassWorkgroup, type});
  }

  void declare_block(std::uint32_t variable, const Array &array, std::uint32_t stride) {
    const std::uint32_t elements = declare_type(spv::OpTypeArray, {array.element, array.length});
    const std::uint32_t block = declare_type(spv::OpTypeStruct, {elements});
    append(declarations_, spv::OpVariable,
           Words{pointer_to(block), variable, spv::StorageClassWorkgroup});
    append(decorations_, spv::OpDecorate, Words{elements, spv::DecorationArrayStride, stride});
    append(decorations_, spv::OpDecorate, Words{block, spv::DecorationBlock});
    append(decorations_, spv::OpMemberDecorate,
           Words{block, 0, spv::DecorationOffset, array.offset});
    append(decorations_, spv::OpDecorate, Words{variable, spv::DecorationAliased});
  }

  /// The variable, and the type of a pointer to an element.
  std::pair<std::uint32_t, std::uint32_t> view_of(std::uint32_t variable, std::uint32_t size) {
    auto &view = views_[{variable, size}];
    if (view.first == 0) {
      const Array &base = shared_.at(variable);
      const Words length{integer(4), new_id(), spv::OpIMul, base.length, word(4 / size)};
      append(declarations_, spv::OpSpecConstantOp, length);
      view = {interface_.emplace_back(new_id()), pointer_to(integer(size))};
      declare_block(view.first, {integer(size), length[1], base.offset}, size);
    }
    return view;
  }

  void rewrite(const Instruction &each) {
    Words operands = each.operands();
    if (each.opcode() == spv::OpAccessChain && shared_.contains(each.operand(2))) {
      if (const auto size = view_sizes_.find(operands[1]); size != view_sizes_.end())
        std::tie(operands[2], operands[0]) = view_of(operands[2], size->second);
      zero_ = zero_ != 0 ? zero_ : word(0);
      operands.insert(operands.begin() + 3, zero_);
    } else if (each.opcode() == spv::OpStore && view_sizes_.contains(each.operand(0))) {
      const Words narrowed{integer(view_sizes_.at(operands[0])), new_id(), each.operand(1)};
      append(functions_, spv::OpUConvert, narrowed);
      operands[1] = narrowed[1];
    }
    append(functions_, each.opcode(), operands);
  }

  void copy(const Instruction &each) {
    if (each.opcode() != spv::OpCapability)
      append(out_, std::exchange(extension_, {}));
    if (each.opcode() == spv::OpDecorate)
      append(out_, std::exchange(decorations_, {}));
    if (each.opcode() == spv::OpEntryPoint) {
      Words operands{each.operand(0), each.operand(1)};
      append(operands, string_words(each.string(2)));
      append(operands, interface_);
      append(out_, spv::OpEntryPoint, operands);
    } else if (each.opcode() != spv::OpVariable || !shared_.contains(each.operand(1))) {
      append(out_, each.words);
    }
  }

  std::vector<Instruction> all_;
  Words out_, extension_, decorations_, declarations_, functions_, interface_;
  /// The bytes that each access chain into a view reaches.
  std::map<std::uint32_t, std::uint32_t> view_sizes_;
  std::map<std::uint32_t, Instruction> globals_;
  std::map<std::uint32_t, std::uint32_t> integers_; ///< by size
  std::map<std::uint32_t, Array> shared_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::pair<std::uint32_t, std::uint32_t>> views_;
  std::uint32_t zero_ = 0;
};

} // namespace

std::optional<Words> with_shared_views(const Words &words) { return SharedLayout(words).run(); }

} // namespace vkcc::rt
