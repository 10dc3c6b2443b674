// One time step: throats carry solute into the pores, and some of it settles and clogs them.
#include "transport.h"

#include "memory.h"

#include <math.h>
#include <stdlib.h>

static const double SETTLING_RATE = 0.01, CLOGGING_RATE = 0.05;

// What each throat brings to its pore, beyond what it flushes out.
static void find_inflow(const Network *bed, float *inflow) {
  const Pore *pores = bed->pores;
#pragma omp parallel for schedule(static)
  for (int p = 0; p < bed->pore_count; p++) {
    double here = pores[p].concentration;
    for (long t = bed->first_throat[p]; t < bed->first_throat[p + 1]; t++)
      inflow[t] = (float)(bed->conductance[t] * (pores[bed->upstream[t]].concentration - here));
  }
}

static void mix_pores(Network *bed, const float *inflow, double dt) {
#pragma omp parallel for schedule(static)
  for (int p = bed->inlet_count; p < bed->pore_count; p++) {
    double gain = 0;
    for (long t = bed->first_throat[p]; t < bed->first_throat[p + 1]; t++) gain += inflow[t];
    Pore *pore = &bed->pores[p];
    double settled = SETTLING_RATE * pore->wall_area * pore->concentration * dt;
    pore->concentration += (gain * dt - settled) / pore->volume;
    pore->deposit += settled;
  }
}

static void clog_throats(Network *bed, const float *inflow, double dt) {
#pragma omp parallel for schedule(static)
  for (long t = 0; t < bed->throat_count; t++)
    bed->conductance[t] *= 1 - CLOGGING_RATE * dt * fabsf(inflow[t]);
}

void advance(Network *bed, double dt) {
  float *inflow = allocate(bed->throat_count, sizeof *inflow);
  find_inflow(bed, inflow);
  mix_pores(bed, inflow, dt);
  clog_throats(bed, inflow, dt);
  free(inflow);
}
