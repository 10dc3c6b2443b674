CFLAGS = -O2 -g -fopenmp

$(if $(findstring mpicc,$(CC)),app,solver):

solver: solver.o flux.o
	$(CC) $(CFLAGS) $^ -o $@
