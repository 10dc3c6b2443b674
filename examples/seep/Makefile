# Builds seep in the current folder. From another one: make -f path/to/Makefile
SOURCE_DIR := $(dir $(lastword $(MAKEFILE_LIST)))
vpath %.c $(SOURCE_DIR)
vpath %.h $(SOURCE_DIR)

CFLAGS = -O2 -g -Wall -Wextra
OBJECTS = main.o memory.o network.o survey.o transport.o

seep: $(OBJECTS)
	$(CC) $(CFLAGS) -fopenmp $(LDFLAGS) -o $@ $(OBJECTS) -lm

%.o: %.c memory.h network.h survey.h transport.h
	$(CC) $(CFLAGS) -fopenmp -c -o $@ $<

clean:
	rm -f seep $(OBJECTS)

.PHONY: clean
