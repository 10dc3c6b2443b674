/* Finds the same nouns and findings in two runs, whatever edits lie between them. */
#ifndef PARLANCE_NVMODEL_COMPARISON_MATCHING_H
#define PARLANCE_NVMODEL_COMPARISON_MATCHING_H

#include "nvmodel/comparison/side.h"

/* Sets the `partner` of each item that has one. */
void matching_pair(struct side *old, struct side *new);

/* After pairing: whether the runs have too little in common to be of one program. */
bool matching_finds_unrelated(const struct side *old, const struct side *new);

#endif
