// Moves the solute through the bed.
#pragma once

#include "network.h"

// One explicit time step. It is stable for `dt` up to 1.
void advance(Network *bed, double dt);
