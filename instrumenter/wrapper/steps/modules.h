/* Tells the sources that use modules from those that are only compiled with their flags. */
#ifndef PARLANCE_WRAPPER_STEPS_MODULES_H
#define PARLANCE_WRAPPER_STEPS_MODULES_H

#include <stdbool.h>
#include <stddef.h>

/* Whether preprocessed TEXT declares a module or imports one, by name or for an #include. */
bool modules_are_used(const char *text, size_t size);

#endif
