/* Reads the limit that control groups put on processor time. */
#ifndef PARLANCE_NVMODEL_PROVENANCE_QUOTA_H
#define PARLANCE_NVMODEL_PROVENANCE_QUOTA_H

/* How many processors' worth this process and its children may use; zero if there is no limit. */
double quota_of_processors(void);

#endif
