// Reads through the device's samplers.
#include "SPIRV/FunctionEmitter.h"

#include <vkcc/abi.h>

namespace vkcc::spirv {
namespace {

using spv::Decoration;
using spv::StorageClass;

constexpr Requirement Samplers{spv::Capability::SampledImageArrayNonUniformIndexing, "samplers",
                               "SPV_EXT_descriptor_indexing"};

/// The operands of the builtin.
enum : unsigned { BindingArg, SlotArg, SamplerArg, XArg, YArg, ZArg, LevelArg, ChannelArg };

bool readSameTexel(const CallInst &A, const CallInst &B) {
  return A.getParent() == B.getParent() && all_of(seq<unsigned>(ChannelArg), [&](unsigned Index) {
           return A.getArgOperand(Index) == B.getArgOperand(Index);
         });
}

} // namespace

Id FunctionEmitter::loadDescriptor(Id Ty, unsigned Binding, unsigned Count, const Value *Index) {
  constexpr StorageClass Class = StorageClass::UniformConstant;
  const Id Array = Out.unique(Op::OpTypeArray, Id::None, {Ty, Decls.word(Count)});
  const Id Table =
      Out.unique(Op::OpVariable, Decls.pointerType(Class, Array), {Class}, 0, [&](Id New) {
        Out.decorate(New, Decoration::DescriptorSet, {0});
        Out.decorate(New, Decoration::Binding, {Binding});
      });
  // Each lane may have a texture of its own.
  const Id Position = Out.op(Op::OpCopyObject, Decls.wordType(), {id(Index)});
  const Id Pointer = Out.op(Op::OpAccessChain, Decls.pointerType(Class, Ty), {Table, Position});
  const Id Descriptor = Out.op(Op::OpLoad, Ty, {Pointer});
  for (const Id Each : {Position, Pointer, Descriptor})
    Out.decorate(Each, Decoration::NonUniform);
  return Descriptor;
}

Id FunctionEmitter::sampleTexel(const CallInst &Call) {
  require(Samplers);
  const auto Arg = [&](unsigned Index) { return id(Call.getArgOperand(Index)); };
  const auto Floats = [&](unsigned Count) {
    return Decls.type(FixedVectorType::get(Call.getType(), Count));
  };
  const unsigned Binding = constantOperand(Call, BindingArg);
  const bool IsVolume = Binding == VKCC_BINDING_VOLUMES;
  const Id ImageType =
      Out.unique(Op::OpTypeImage, Id::None,
                 {Decls.type(Call.getType()), IsVolume ? spv::Dim::Dim3D : spv::Dim::Dim2D,
                  /*Depth=*/0, /*Arrayed=*/!IsVolume, /*Multisampled=*/0, /*Sampled=*/1,
                  spv::ImageFormat::Unknown});
  const Id Image =
      loadDescriptor(ImageType, Binding, VKCC_IMAGE_SLOTS, Call.getArgOperand(SlotArg));
  const Id Sampler =
      loadDescriptor(Out.unique(Op::OpTypeSampler, Id::None, {}), VKCC_BINDING_SAMPLERS,
                     VKCC_SAMPLER_COUNT, Call.getArgOperand(SamplerArg));
  const Id Both =
      Out.op(Op::OpSampledImage, Out.unique(Op::OpTypeSampledImage, Id::None, {ImageType}),
             {Image, Sampler});
  Out.decorate(Both, Decoration::NonUniform);
  const Id Point = Out.op(Op::OpCompositeConstruct, Floats(3), {Arg(XArg), Arg(YArg), Arg(ZArg)});
  return Out.op(Op::OpImageSampleExplicitLod, Floats(4),
                {Both, Point, spv::ImageOperandsMask::Lod, Arg(LevelArg)});
}

void FunctionEmitter::emitSample(CallInst &Call) {
  if (!LastSample.first || !readSameTexel(*LastSample.first, Call))
    LastSample = {&Call, sampleTexel(Call)};
  define(Call, Op::OpCompositeExtract, {LastSample.second, constantOperand(Call, ChannelArg)});
}

} // namespace vkcc::spirv
