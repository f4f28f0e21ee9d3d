vkcc_add_component(SPIRV Declarations.cpp Emit.cpp EmitAccesses.cpp EmitBuiltins.cpp
  EmitInstructions.cpp ModuleBuilder.cpp)
