/* Which item of a Fortran `allocate` a call is: gfortran gives them all one line and column. */
#ifndef PARLANCE_NVMODEL_NAMING_UNINSTRUMENTED_CALL_ORDER_H
#define PARLANCE_NVMODEL_NAMING_UNINSTRUMENTED_CALL_ORDER_H

#include "nvmodel/naming/uninstrumented/call.h"

/* From zero; -1 unless the statement is seen to make `count` such calls, one after the other. */
int call_order(const struct call *call, int count);

#endif
