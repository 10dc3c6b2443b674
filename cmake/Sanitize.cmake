# Builds under the sanitizers. `./dev sanitize` and `./dev fuzz` set these options.
option(PARLANCE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(PARLANCE_FUZZ "Sanitize, and build the libFuzzer targets; needs Clang" OFF)

if(PARLANCE_SANITIZE OR PARLANCE_FUZZ)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
    -fno-omit-frame-pointer $<$<BOOL:${PARLANCE_FUZZ}>:-fsanitize=fuzzer-no-link>)
  # The runtime is preloaded into programs that have no sanitizer's library, and stands in for their
  # allocator. Its folder sets this property, and gets the checks that need no library.
  define_property(TARGET PROPERTY PARLANCE_PRELOADED INHERITED
    BRIEF_DOCS "Runs in the user's process" FULL_DOCS "Runs in the user's process")
  set(traps -fsanitize=undefined -fsanitize-undefined-trap-on-error)
  set(preloaded $<BOOL:$<TARGET_PROPERTY:PARLANCE_PRELOADED>>)
  add_compile_options("$<$<NOT:${preloaded}>:${sanitizers}>" "$<${preloaded}:${traps}>")
  add_link_options("$<$<NOT:${preloaded}>:${sanitizers}>")
endif()
