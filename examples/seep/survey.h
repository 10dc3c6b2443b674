// Reports where the solute has got to.
#pragma once

#include "network.h"

void print_survey(const Network *bed);
