/* How a binary says which flags its instrumented units were compiled with. */
#ifndef PARLANCE_FORMAT_SIGNATURE_H
#define PARLANCE_FORMAT_SIGNATURE_H

/* Begins a string in the section `.comment`. Each flag follows, after a space. */
#define SIGNATURE_PREFIX "parlance flags:"

#endif
