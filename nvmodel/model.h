/* What a merge keeps from one segment to the next. It grows with the program, not with the run. */
#ifndef PARLANCE_NVMODEL_MODEL_H
#define PARLANCE_NVMODEL_MODEL_H

#include "nvmodel/arrays.h"
#include "nvmodel/notes.h"
#include "nvmodel/nouns.h"
#include "nvmodel/sas.h"

struct model {
  struct nouns *nouns;
  struct arrays *arrays;
  struct sas_table *sets;
  struct notes *notes;
  GHashTable *count_scales; /* NULL unless counts are to be scaled up */
};

#endif
