/* What a merge keeps from one segment to the next. It grows with the program, not with the run. */
#ifndef PARLANCE_NVMODEL_MODEL_MODEL_H
#define PARLANCE_NVMODEL_MODEL_MODEL_H

#include "nvmodel/model/arrays.h"
#include "nvmodel/model/notes.h"
#include "nvmodel/model/nouns.h"
#include "nvmodel/model/sas.h"

struct model {
  struct nouns *nouns;
  struct arrays *arrays;
  struct sas_table *sets;
  struct notes *notes;
  GHashTable *count_scales; /* NULL unless counts are to be scaled up */
  const char *segment_folder;
  GHashTable *links;        /* struct links, by the list of modules; NULL until there are any */
  GHashTable *code_samples; /* see code_samples.h */
  GArray *kernel_symbols;   /* NULL until they are needed */
};

#endif
