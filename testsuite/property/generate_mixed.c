/* generate-mixed SEED c|c++: prints a program in the words of programs/mixed.h.
 *
 * Most of its steps are ones that probes can count. One or two are not, so that a step which goes
 * unnoticed is seldom hidden by another that marks the same array. Successive seeds take those in
 * turn, and a negative seed has none. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ARRAYS = 7, STEPS = 14, LENGTH = 200, KINDS_IN_C = 7 };

#define COUNT(forms) ((int)(sizeof(forms) / sizeof *(forms)))

/* In a form, @ is an array, $ its type, # a length, and ` the array's number. */
static const struct kind {
  const char *outside, *inside, *pointer;
} kinds[] = {
    {"$ a`[LENGTH];\n", "", "a`"},
    {"static $ a`[LENGTH];\n", "", "a`"},
    {"", "$ a`[LENGTH];\n", "a`"},
    {"$ *a`;\n", "a` = ($ *)calloc(LENGTH, sizeof($));\n", "a`"},
    {"", "$ *a` = ($ *)calloc(LENGTH, sizeof($));\n", "a`"},
    {"", "$ *a` = ($ *)checked(LENGTH * sizeof($));\n", "a`"},
    {"struct { $ *a`; } h`;\n", "h`.a` = ($ *)checked(LENGTH * sizeof($));\n", "h`.a`"},
    {"", "std::vector<$> a`(LENGTH);\n", "a`.data()"},
    {"", "$ *a` = new $[LENGTH];\n", "a`"},
};

static const char *const counted[] = {
    "for (int i = 0; i < #; i++) W(@[i]) = i;",
    "for (int i = 0; i < #; i++) sum += R(@[i]);",
    "for (int i = 0;; i++) { if (i == #) break; RW(@[i]) += 1; }",
    "for ($ *p = @; p < @ + #; p++) W(*p) = 1;",
    "sum += near_sum_$(@, #);",
    "probed_fill_$(@, #);",
    "{ struct box_$ box = {@, #}; probed_box_$(&box); }",
    "{ void (*volatile fill)($ *, int) = probed_fill_$; fill(@, #); }",
    "CLEAR(@, # * sizeof($));",
    "\n_Pragma(\"omp parallel for\")\nfor (int i = 0; i < #; i++) RW(@[i]) += 2;",
    "{ struct box_$ box = {@, #}; pthread_join(start(probed_thread_$, &box), NULL); }",
    "if (!setjmp(back)) for (int i = 0;; i++) { W(@[i]) = 1; leave_at(i, #); }",
};

static const char *const counted_in_cxx[] = {
    "for ($ value : Row<$>{@, @ + #}) sum += value;\nTALLY(@, # * sizeof($), READS);",
    "{ Row<$> row{@, @ + #}; for ($ &value : row) W(value) = 3; }",
    "sum += First<$>(@).value;",
    "try { for (int i = 0;; i++) W(@[i]) = throw_at(i, #); } catch (int) {}",
};

static const char *const uncounted[] = {
    "plain_fill_$(@, #);",
    "{ struct box_$ box = {@, #}; plain_box_$(&box); }",
    "shared_$ = @; plain_shared_$(#);",
    "plain_named(#);",
    "{ void (*volatile fill)($ *, int) = plain_fill_$; fill(@, #); }",
    "kept_$ = @; plain_pull_$(give_$, #);",
    "{ $ *rows[] = {@, @}; plain_rows_$(rows, #); }",
    "plain_number_$((unsigned long)@, #);",
    "{ struct box_$ box = {@, #}; pthread_join(start(plain_thread_$, &box), NULL); }",
    "{ struct box_$ box = {@, #}; probed_relay_$(&box); }",
    "{ struct stream_$ stream; stream.next = @; library_step_$(&stream, #); }",
    "{ struct stream_$ stream = {@}; library_step_$(&stream, #); }",
    "{ struct box_$ box = {@, #}; library_visit_$(&box); }",
    "sum += !memchr(@, 77, #); TALLY(@, 1, READS);",
    "__asm__ volatile(\"\" : : \"m\"(R(@[#])));",
    "W(@[0]) = 9;\n_Pragma(\"omp for\")\nfor (int i = 0; i < (int)R(@[0]); i++) sum++;",
    "if (!setjmp(back)) for (int i = 0;; i++) @[i] = leave_at(i, #), TALLY(@, sizeof($), WRITES);",
    "{ struct box_$ box = {@, #}; start(probed_consumer_$, &box); wait_for_consumer(); }",
    "for (int i = 0;; i++) { W(@[i]) = 1; fail_at(i, #); }",
    "signal(SIGFPE, quit); for (int i = 0;; i++) { W(@[i]) = 1; result = 1000 / (zero + i - #); }",
    "for (int i = 0;; i++) { W(@[i]) = 1; if (i == #) exit(0); sum += R(@[i]); }",
};

static const char *const uncounted_in_cxx[] = {
    "try { std::vector<int> few(#); for (int i = 0;; i++) W(@[i]) = few.at(i); } catch (...) {}",
    "{ std::vector<$> copy(@, @ + #); TALLY(@, # * sizeof($), READS); }",
    "std::reverse(@, @ + # + 2); TALLY(@, sizeof($), READS | WRITES);",
    "sum += std::move(R(@[#]));",
    "{ LibraryView<$> view(@, #); view.fill(); }",
};

struct array {
  const struct kind *kind;
  const char *type;
  int number;
};

static uint64_t state;

static int below(int limit) {
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (int)((state >> 33) % (unsigned)limit);
}

static void emit(const char *form, const struct array *array, int length) {
  for (; *form; form++) {
    switch (*form) {
    case '@': emit(array->kind->pointer, array, length); break;
    case '$': fputs(array->type, stdout); break;
    case '#': printf("%d", length); break;
    case '`': printf("%d", array->number); break;
    default: putchar(*form);
    }
  }
}

static const char *form_at(int index, const char *const *of_c, int count,
                           const char *const *of_cxx) {
  return index < count ? of_c[index] : of_cxx[index - count];
}

int main(int argc, char **argv) {
  static const char *const types[] = {"int", "double", "short"};
  if (argc != 3) return fputs("usage: generate-mixed SEED c|c++\n", stderr), 2;
  int seed = (int)strtol(argv[1], NULL, 10);
  bool is_cxx = strcmp(argv[2], "c") != 0;
  int counted_forms = COUNT(counted) + (is_cxx ? COUNT(counted_in_cxx) : 0);
  int uncounted_forms = COUNT(uncounted) + (is_cxx ? COUNT(uncounted_in_cxx) : 0);
  state = (uint64_t)seed * 0x9E3779B97F4A7C15U;

  struct array arrays[ARRAYS];
  puts("#include \"mixed.h\"");
  for (int i = 0; i < ARRAYS; i++) {
    const struct kind *kind = &kinds[below(is_cxx ? COUNT(kinds) : KINDS_IN_C)];
    arrays[i] = (struct array){kind, types[below(COUNT(types))], i};
    emit(kind->outside, &arrays[i], 0);
  }
  puts("int main(void) {\ndouble sum = 0;\nWATCH(\"named\", named);");
  for (int i = 0; i < ARRAYS; i++) {
    emit(arrays[i].kind->inside, &arrays[i], 0);
    emit("WATCH(\"a`\", @);\n", &arrays[i], 0);
  }
  int first_odd = seed < 0 ? -1 : below(STEPS), second_odd = seed < 0 ? -1 : below(4 * STEPS);
  for (int step = 0; step < STEPS; step++) {
    int odd = step == first_odd ? seed / 2 % uncounted_forms : below(uncounted_forms);
    const char *form = step == first_odd || step == second_odd
                           ? form_at(odd, uncounted, COUNT(uncounted), uncounted_in_cxx)
                           : form_at(below(counted_forms), counted, COUNT(counted), counted_in_cxx);
    const struct array *array = &arrays[below(ARRAYS)];
    emit(form, array, 1 + below(LENGTH - 3));
    putchar('\n');
  }
  puts("result = sum;\nreturn 0;\n}");
  return 0;
}
