file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(question STATIC ${sources})
target_link_libraries(question PUBLIC nvmodel PkgConfig::NVMODEL_PRIVATE)
