/* How SQLite gets its memory. */
#ifndef PARLANCE_NVMODEL_STORE_SQL_MEMORY_H
#define PARLANCE_NVMODEL_STORE_SQL_MEMORY_H

/* This must precede any use of SQLite. */
void sql_memory_configure(void);

#endif
