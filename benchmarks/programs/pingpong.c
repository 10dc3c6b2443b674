/* Pairs of ranks pass a short message to and fro, and work on it for about a microsecond each time.
 * The argument is the number of round trips. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { WORDS = 8, STIRS = 500 };

/* Each step needs the last, so that no compiler can shorten the work. */
static unsigned stir(unsigned word) {
  for (int i = 0; i < STIRS; i++) word = (word ^ word >> 15) * 1664525 + 1;
  return word;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  long trips = argc > 1 ? strtol(argv[1], NULL, 10) : 1, ball[WORDS] = {0};
  int rank, ranks;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int partner = rank ^ 1;
  for (long trip = 0; trip < trips && partner < ranks; trip++) {
    if (rank < partner) MPI_Send(ball, WORDS, MPI_LONG, partner, 0, MPI_COMM_WORLD);
    MPI_Recv(ball, WORDS, MPI_LONG, partner, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    ball[trip % WORDS] = stir(ball[trip % WORDS]);
    if (rank > partner) MPI_Send(ball, WORDS, MPI_LONG, partner, 0, MPI_COMM_WORLD);
  }
  if (rank == 0) printf("%ld\n", ball[0]);
  MPI_Finalize();
  return 0;
}
