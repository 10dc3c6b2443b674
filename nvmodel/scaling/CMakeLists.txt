file(GLOB sources CONFIGURE_DEPENDS *.c)
file(GLOB scripts CONFIGURE_DEPENDS *.sql)

add_library(scaling STATIC ${sources})
parlance_embed_strings(scaling ${scripts})
target_link_libraries(scaling PUBLIC nvmodel PkgConfig::NVMODEL_PRIVATE PRIVATE m)
