/* Plays the run's history. Each verb has a tone of its own, which is as loud as its share of the
 * threads' time just then. */
#include "nvmodel/definitions/expansion.h"
#include "nvmodel/definitions/thresholds.h"
#include "nvmodel/definitions/verbs.h"
#include "nvmodel/history/cost_times.h"
#include "viewer/data/rows.h"
#include "viewer/export/format.h"

#include <math.h>

enum { RATE = 22050, SAMPLES = 8 * RATE, LOWEST_HERTZ = 131, LOUDEST = 30000 };
static const double least_named_share = 0.02;

/* A cost is spread over its span by its kind's weights, as on the page's timeline. */
static const char seconds_sql[] =
    "WITH RECURSIVE parts(part) AS (SELECT 0 UNION SELECT part + 1 FROM parts "
    "WHERE part + 1 < $TIME_PARTS), spans AS MATERIALIZED ("
    "SELECT row_number() OVER () AS id, verb, k.id AS kind, total(c.seconds) AS seconds, "
    "s.start * $TIME_PARTS / a.seconds AS start, s.finish * $TIME_PARTS / a.seconds AS finish "
    "FROM timed_costs c CROSS JOIN time_kind k USING (lane, kind) CROSS JOIN time_axis a "
    "CROSS JOIN set_span s ON s.sas = coalesce(c.sas, 0) WHERE c.seconds > 0 GROUP BY 2, 3, 5, 6"
    "), weighed AS (SELECT id, verb, p.part, seconds, "
    "(coalesce(weight, 0) + 1e-12) * (min(finish, p.part + 1) - max(start, p.part)) AS weight "
    "FROM spans s JOIN parts p ON p.part + 1 > start AND p.part < finish "
    "LEFT JOIN time_weight w ON w.kind = s.kind AND w.part = p.part) "
    "SELECT v.name, part, total(share) AS seconds FROM (SELECT verb, part, "
    "seconds * weight / total(weight) OVER (PARTITION BY id) AS share FROM weighed) "
    "JOIN verb v ON v.id = verb GROUP BY 1, 2";

/* No two notes of a pentatonic scale clash. The first verbs have no time. */
static double hertz_of(int verb) {
  static const int semitones[] = {0, 2, 4, 7, 9};
  int note = MAX(verb - COST_WAITS_AT_BARRIER, 0);
  int octave = note / 5;
  return LOWEST_HERTZ * exp2(octave + semitones[note % 5] / 12.0);
}

/* It glides from one part to the next, since a step would click. */
static double level_at(const double *levels, int sample) {
  double place = CLAMP((double)sample * TIME_PARTS / SAMPLES - 0.5, 0, TIME_PARTS - 1);
  int part = MIN((int)place, TIME_PARTS - 2);
  return levels[part] + (place - part) * (levels[part + 1] - levels[part]);
}

static void write_header(FILE *out) {
  enum { PCM_MONO = 1 | 1 << 16, TWO_BYTES_16_BITS = 2 | 16 << 16 };
  uint32_t rest = GUINT32_TO_LE(36 + 2 * SAMPLES), data = GUINT32_TO_LE(2 * SAMPLES);
  uint32_t format[] = {GUINT32_TO_LE(16), GUINT32_TO_LE(PCM_MONO), GUINT32_TO_LE(RATE),
                       GUINT32_TO_LE(2 * RATE), GUINT32_TO_LE(TWO_BYTES_16_BITS)};
  fputs("RIFF", out);
  fwrite(&rest, sizeof rest, 1, out);
  fputs("WAVEfmt ", out);
  fwrite(format, sizeof format, 1, out);
  fputs("data", out);
  fwrite(&data, sizeof data, 1, out);
}

static bool write_wav(sqlite3 *profile, const struct export_request *request, char **error) {
  g_autofree char *sql = definitions_expand(seconds_sql);
  g_autoptr(Rows) rows = cost_times_find(profile, error) ? rows_query(profile, sql, error) : NULL;
  if (!rows) return false;
  double levels[COST_VERBS][TIME_PARTS] = {{0}}, sums[TIME_PARTS] = {0}, busiest = 0;
  g_autoptr(GString) legend = g_string_new(NULL);
  for (int verb = 0; verb < COST_VERBS; verb++) {
    double seconds = 0;
    for (int row = 0; row < rows->count; row++) {
      if (!rows_is(rows, row, "name", cost_verbs[verb].name)) continue;
      int part = rows_whole(rows, row, "part");
      seconds += levels[verb][part] = rows_number(rows, row, "seconds");
      sums[part] += levels[verb][part];
      busiest = fmax(busiest, sums[part]);
    }
    if (seconds > least_named_share * rows_total(rows, "seconds"))
      g_string_append_printf(legend, "%s%.0f Hz %s",
                             legend->len ? ", " : "the tones: ", hertz_of(verb),
                             cost_verbs[verb].name);
  }
  if (legend->len) g_ptr_array_add(request->remarks, g_strdup(legend->str));
  write_header(request->out);
  for (int sample = 0; sample < SAMPLES; sample++) {
    double sum = 0;
    for (int verb = 0; verb < COST_VERBS; verb++) {
      double level = level_at(levels[verb], sample);
      if (level > 0) sum += level / busiest * sin(2 * G_PI * hertz_of(verb) * sample / RATE);
    }
    fwrite(&(int16_t){GINT16_TO_LE((int16_t)(LOUDEST * sum))}, sizeof(int16_t), 1, request->out);
  }
  return true;
}

const struct export_format wav_format = {.name = "wav",
                                         .suffix = ".wav",
                                         .signature = "RIFF\\x44\\x62\\x05\\x00WAVE",
                                         .is_binary = true,
                                         .needs_diagnosis = true,
                                         .write = write_wav};
