find_library(ZYDIS_LIBRARY Zydis REQUIRED)
add_library(maprt_stall STATIC instruction.c operand.c peek.c rewind.c trail.c trail_memory.c)
set_target_properties(maprt_stall PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_link_libraries(maprt_stall PUBLIC ${ZYDIS_LIBRARY})
