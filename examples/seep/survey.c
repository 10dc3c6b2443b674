// Sums the bed up layer by layer, on one thread so that the result is the same for any team.
#include "survey.h"

#include <stdio.h>

enum { LAYERS = 4, CLAY = 0 };

typedef struct {
  double volume, solute, deposit, deposit_on_clay;
} Layer;

static void add_pore(Layer *layer, const Pore *pore) {
  layer->volume += pore->volume;
  layer->solute += pore->volume * pore->concentration;
  layer->deposit += pore->deposit;
  layer->deposit_on_clay += pore->deposit * pore->mineral_share[CLAY];
}

void print_survey(const Network *bed) {
  Layer layers[LAYERS] = {0};
  for (int p = 0; p < bed->pore_count; p++)
    add_pore(&layers[(int)(bed->pores[p].position[2] * LAYERS)], &bed->pores[p]);
  printf("layer  concentration    deposit    on clay\n");
  for (int l = 0; l < LAYERS; l++)
    printf("%5d  %13.6f  %9.2f  %9.2f\n", l + 1, layers[l].solute / layers[l].volume,
           layers[l].deposit, layers[l].deposit_on_clay);
}
