/* Clang numbers a unit's strings with three bytes from the 65,536th on. libdwarf 20210528 takes
 * that form for one of four bytes, and misreads all that follows. */
#ifndef PARLANCE_NVMODEL_BINARY_DWARF_ABBREVIATIONS_H
#define PARLANCE_NVMODEL_BINARY_DWARF_ABBREVIATIONS_H

#include <glib.h>
#include <stdint.h>

/* Declares each such attribute as one of two bytes, and another for the third. Returns the new
 * section, and maps where each table started to where it starts now. */
GBytes *abbreviations_rewrite(GBytes *section, GHashTable *starts);
/* The attribute that holds the third byte of another. */
unsigned third_byte_attribute(uint64_t attribute);

#endif
