// Makes up a bed of sand, the same on every run: coarse at the surface and fine at the bottom.
#include "network.h"

#include "memory.h"

#include <stdint.h>
#include <stdlib.h>

enum { FEWEST_THROATS = 4, MOST_THROATS = 72, INLET_SHARE = 50 };

// A number in [0, 1) that depends on its arguments alone, so that threads may draw in any order.
static double draw(long item, int property) {
  uint64_t bits = ((uint64_t)item * 32 + (uint64_t)property + 1) * UINT64_C(0x9e3779b97f4a7c15);
  bits = (bits ^ bits >> 31) * UINT64_C(0xd6e8feb86659fd93);
  return (double)((bits ^ bits >> 29) >> 11) * 0x1p-53;
}

static int throats_at(double depth) {
  double coarseness = (1 - depth) * (1 - depth);
  return FEWEST_THROATS + (int)((MOST_THROATS - FEWEST_THROATS) * coarseness);
}

static void shape_pore(Pore *pore, int number, double depth) {
  pore->volume = throats_at(depth) * (1 + draw(number, 0));
  pore->position[0] = draw(number, 1);
  pore->position[1] = draw(number, 2);
  pore->position[2] = depth;
  pore->wall_area = 1 + draw(number, 3);
  pore->deposit = 0;
  pore->grain_id = number / 8;
  for (int m = 0; m < MINERALS; m++)
    pore->mineral_share[m] = draw(pore->grain_id, 8 + m) / MINERALS;
}

static void place_pores(Network *bed) {
  bed->pores = allocate(bed->pore_count, sizeof *bed->pores);
#pragma omp parallel for
  for (int p = 0; p < bed->pore_count; p++) {
    shape_pore(&bed->pores[p], p, (double)p / bed->pore_count);
    bed->pores[p].concentration = p < bed->inlet_count ? 1 : 0;
  }
}

static void count_throats(Network *bed) {
  bed->first_throat = allocate(bed->pore_count + 1L, sizeof *bed->first_throat);
  bed->first_throat[0] = 0;
  for (int p = 0; p < bed->pore_count; p++)
    bed->first_throat[p + 1] = bed->first_throat[p] + throats_at((double)p / bed->pore_count);
  bed->throat_count = bed->first_throat[bed->pore_count];
}

// The bed is riddled with cracks, so a throat may draw from anywhere in it.
static void connect_pores(Network *bed) {
  bed->upstream = allocate(bed->throat_count, sizeof *bed->upstream);
  bed->conductance = allocate(bed->throat_count, sizeof *bed->conductance);
#pragma omp parallel for
  for (long t = 0; t < bed->throat_count; t++) {
    bed->upstream[t] = (int)(draw(t, 4) * bed->pore_count);
    bed->conductance[t] = draw(t, 5);
  }
}

void build_network(Network *bed, int pore_count) {
  bed->pore_count = pore_count;
  bed->inlet_count = pore_count / INLET_SHARE + 1;
  place_pores(bed);
  count_throats(bed);
  connect_pores(bed);
}

void free_network(Network *bed) {
  free(bed->pores);
  free(bed->first_throat);
  free(bed->upstream);
  free(bed->conductance);
}
