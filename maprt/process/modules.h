/* Follows the executable and its libraries as they come and go. */
#ifndef PARLANCE_MAPRT_PROCESS_MODULES_H
#define PARLANCE_MAPRT_PROCESS_MODULES_H

/* Records new modules and opens their units. All must be relocated, as they are by the time that
 * the loader runs the first of their initialisers. */
void modules_discover(void);
void modules_forget_unloaded(void);
/* Keeps a copy of an uninstrumented program of the user's. One with probes has been kept as it was
 * loaded. */
void modules_keep_program(void);
/* Writes the modules to a child's new segment. */
void modules_rewrite(void);

#endif
