// A bed of sand as a sparse network: pores, and the narrow throats that feed them.
#pragma once

enum { MINERALS = 12 };

typedef struct {
  double concentration; // of the solute, as a share of that at the inlet
  double volume;
  double position[3];
  double wall_area;
  double deposit; // solute that has settled on the walls
  double mineral_share[MINERALS];
  long grain_id;
} Pore;

// Compressed sparse rows: the throats into pore p run from first_throat[p] to first_throat[p + 1].
typedef struct {
  int pore_count;
  int inlet_count; // the first pores lie at the surface, where the solute enters
  long throat_count;
  Pore *pores;
  long *first_throat;
  int *upstream;       // the pore that a throat draws from
  double *conductance; // the volume that a throat passes in unit time
} Network;

void build_network(Network *bed, int pore_count);
void free_network(Network *bed);
