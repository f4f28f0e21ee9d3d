vkcc_add_layer(rt-vk
  USES support
  SOURCES block.cpp context.cpp driver_faults.cpp features.cpp image.cpp image_table.cpp
    matrix_shapes.cpp memory.cpp memory_types.cpp pipeline.cpp subgroups.cpp)
