vkcc_add_layer(rt-vk
  SOURCES disk_cache.cpp error.cpp settings.cpp)
