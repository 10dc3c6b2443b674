/* The language of a source file. */
#ifndef PARLANCE_NVMODEL_SOURCE_LANGUAGE_H
#define PARLANCE_NVMODEL_SOURCE_LANGUAGE_H

enum language { LANGUAGE_NONE, LANGUAGE_C, LANGUAGE_FORTRAN, LANGUAGE_FIXED_FORTRAN };

enum language language_of_path(const char *path);

#endif
