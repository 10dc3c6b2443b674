// Sections, single, critical, atomic and tasks: their counts and their accesses.
// also: portable
// expect: instrumented
int left[50], right[50], lone[50], chief[50], guarded[4], bins[4], keys[100], ticket[1], seen[100];
int jobs[10][20], leaves[64], flag[2];

// expect: moves("leaves"; 4 * 64; 0) and happens("half"; "task"; 63)
// expect: happens("join"; "taskwait"; 63)
static int add(const int *v, int n) {
  if (n == 1) return v[0];
  int low, high;
#pragma omp task shared(low) // @half
  low = add(v, n / 2);
  high = add(v + n / 2, n / 2);
#pragma omp taskwait // @join
  return low + high;
}

int main(void) {
  int sum = 0;
  // expect: moves("left"; 0; 200) and moves("right"; 0; 4)
  // expect: happens("sections"; "parallel sections"; 1)
#pragma omp parallel sections // @sections
  {
#pragma omp section
    for (int i = 0; i < 50; i++) left[i] = i;
#pragma omp section
    right[0] = 1;
  }

  // expect: moves("lone"; 0; 4 * 5) and happens("single"; "single"; 5)
  // expect: moves("chief"; 0; 4 * 5) and happens("master"; "master"; 5)
  // expect: moves("guarded"; 4 * 10; 4 * 10) and happens("critical"; "critical"; 10)
  // expect: construct("barrier").kind == "barrier" and runs("steps"; 2; 10)
#pragma omp parallel
  for (int step = 0; step < 5; step++) { // @steps
#pragma omp single // @single
    lone[step] = 1;
#pragma omp master // @master
    chief[step] = 1;
#pragma omp barrier // @barrier
#pragma omp critical(tally) // @critical
    guarded[1] += step;
  }

  // expect: moves("bins"; 400; 400) and moves("keys"; 400; 0) and happens("atomic"; "atomic"; 100)
  // expect: moves("ticket"; 400; 400) and moves("seen"; 0; 400) and moves("flag"; 0; 4 * 10)
#pragma omp parallel for
  for (int i = 0; i < 100; i++) {
#pragma omp atomic // @atomic
    bins[keys[i]]++;
#pragma omp atomic capture
    seen[i] = ticket[0]++;
    if (i < 10)
#pragma omp atomic write
      flag[1] = 1;
  }

  // expect: moves("jobs"; 0; 4 * 200) and happens("job"; "task"; 10) and runs("work"; 10; 200)
#pragma omp parallel
#pragma omp single
  {
    for (int i = 0; i < 10; i++)
#pragma omp task depend(out : jobs[i][0]) // @job
      for (int j = 0; j < 20; j++) jobs[i][j] = j; // @work
    sum = add(leaves, 64);
  }
  return sum;
}
