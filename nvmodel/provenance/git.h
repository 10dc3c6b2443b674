/* Asks git which commit a folder is at. */
#ifndef PARLANCE_NVMODEL_PROVENANCE_GIT_H
#define PARLANCE_NVMODEL_PROVENANCE_GIT_H

/* The hash, with `-dirty` if a tracked file has changed, for g_free. NULL outside a repository, or
 * without git. FOLDER is absolute. No program that the repository configures is run. */
char *git_commit_of(const char *folder);

#endif
