/* Text files that the build compiles into a program (see cmake/Embed.cmake). */
#ifndef PARLANCE_EMBEDDED_H
#define PARLANCE_EMBEDDED_H

struct embedded_file {
  const char *name; /* without its folder */
  const char *text;
};

#define EMBED(symbol, path)                                                                        \
  __asm__(".pushsection .rodata\n" #symbol ": .incbin \"" path "\"\n.byte 0\n.popsection");        \
  extern const char symbol[] __attribute__((visibility("hidden")))

#endif
