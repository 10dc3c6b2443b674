// ranks: 2
// The ranks' records alternate in the file, and each is written by itself.
// expect: .array == "records" and .line == at("each") and (.advice | contains("MPI_File_write_all"))
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { FIELDS = 16 };

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank, ranks, count = 20000 * (argc > 1 ? atoi(argv[1]) : 1);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  double *records = malloc(count * FIELDS * sizeof *records), last = 0;
  for (int i = 0; i < count * FIELDS; i++) records[i] = i + rank;
  MPI_File file;
  MPI_File_open(MPI_COMM_WORLD, "records.dat", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                MPI_INFO_NULL, &file);
  MPI_Offset size = FIELDS * sizeof *records;
#ifdef REPAIRED
  MPI_Datatype own;
  MPI_Type_vector(count, FIELDS, FIELDS * ranks, MPI_DOUBLE, &own);
  MPI_Type_commit(&own);
  MPI_File_set_view(file, rank * size, MPI_DOUBLE, own, "native", MPI_INFO_NULL);
  MPI_File_write_all(file, records, count * FIELDS, MPI_DOUBLE, MPI_STATUS_IGNORE);
  MPI_File_set_view(file, 0, MPI_BYTE, MPI_BYTE, "native", MPI_INFO_NULL);
#else
  for (int i = 0; i < count; i++)
    MPI_File_write_at(file, (i * ranks + rank) * size, &records[i * FIELDS], FIELDS, MPI_DOUBLE, MPI_STATUS_IGNORE); // @each
#endif
  MPI_File_sync(file);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_File_read_at(file, count * ranks * size - 8, &last, 1, MPI_DOUBLE, MPI_STATUS_IGNORE);
  if (!rank) printf("%.0f\n", last);
  MPI_File_close(&file);
  MPI_Finalize();
  return 0;
}
