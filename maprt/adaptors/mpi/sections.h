/* Fortran's array sections that are not contiguous, of which MPI is given a copy. */
#ifndef PARLANCE_MAPRT_ADAPTORS_MPI_SECTIONS_H
#define PARLANCE_MAPRT_ADAPTORS_MPI_SECTIONS_H

#define SECTIONS_PACKER "_gfortran_internal_pack"

/* The wrapper of that function. A descriptor starts with the address of its first element. */
void *sections_pack(void *const *descriptor);
/* The section's first element, if this is a copy that the thread has just made; else `buffer`. */
const void *sections_original(const void *buffer);

#endif
