/* Figures as people read them: about three digits and a unit. Free each result with g_free. */
#ifndef PARLANCE_NVMODEL_UNITS_UNITS_H
#define PARLANCE_NVMODEL_UNITS_UNITS_H

enum unit_kind { UNIT_SECONDS, UNIT_BYTES, UNIT_COUNT };

char *units_bytes(double bytes);       /* 256 MiB */
char *units_seconds(double seconds);   /* 12.5 ms */
char *units_count(double count);       /* 9999, 1.25 M */
char *units_share(double fraction);    /* 61.2 % */
char *units_fraction(double fraction); /* 61 % */

/* The same for a sampled figure, without the digits that its standard error makes meaningless. */
char *units_rough_share(double fraction, double error); /* 61 %, <1 % */
char *units_rough_seconds(double seconds, double error);
/* A share that is good to a point or so, as a saving is. */
char *units_estimated_share(double fraction);

/* What a run's times are measured against. */
struct time_scale {
  double thread_seconds; /* what shares are shares of */
  double sample_seconds; /* what one sample stands for */
};

/* Sampled SECONDS in the digits that hold, as a share of thread time or as they are. */
char *units_sampled_share(struct time_scale scale, double seconds);
char *units_sampled_seconds(struct time_scale scale, double seconds);

#endif
