/* Fills the table `fact`: what tells one run from another. */
#ifndef PARLANCE_NVMODEL_PROVENANCE_PROVENANCE_H
#define PARLANCE_NVMODEL_PROVENANCE_PROVENANCE_H

#include "nvmodel/process/process.h"
#include "nvmodel/provenance/run_facts.h"
#include "nvmodel/store/sql.h"

/* About the process that stands for the run. Begins as zeros. */
struct provenance {
  const struct module *program, *openmp_library, *mpi_library;
  uint64_t weight;
  struct segment_machine machine;
  uint64_t end_date; /* of the last of all processes, in nanoseconds since 1970 */
};

void provenance_add_process(struct provenance *provenance, const struct process *process);

/* Whether that process ran on this host, as far as is known. */
bool provenance_is_here(const struct provenance *provenance);

void provenance_write(const struct provenance *provenance, const struct run_facts *facts,
                      struct sql_output *output);

#endif
