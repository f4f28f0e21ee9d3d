vkcc_add_layer(vkcc
  USES Support IR
  SOURCES Declarations.cpp Emit.cpp EmitAccesses.cpp EmitBuiltins.cpp EmitInstructions.cpp
    EmitMatrices.cpp EmitSamples.cpp ModuleBuilder.cpp)
