// An access counts when it is evaluated, as a read, a write or both.
// also: portable
// expect: instrumented
#include <assert.h>
#include <complex.h>
#include <math.h>

#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define SWAP(a, b) do { int held = (a); (a) = (b); (b) = held; } while (0)

int yes[100], no[100], left[100], right[100], either[100], bumped[100], first[100], second[100];
int unread[100], twice[100], swapped[100], asserted[100], bins[4], keys[100], elvis[100];
int even[100], odd[100], reversed[100], inside[100], initial[100], fixed[4], bound[1];
double rooted[100];
double complex waves[100];
long punned[100];

int main(void) {
  long sum = 0;
  // expect: moves("yes"; 4 * 30; 0) and moves("no"; 4 * 70; 0)
  for (int i = 0; i < 100; i++) sum += i < 30 ? yes[i] : no[i];
  // expect: moves("left"; 4 * 50; 0) and moves("right"; 0; 4) and moves("either"; 4 * 100; 0)
  right[0] = 0;
  for (int i = 0; i < 100; i++) sum += (i % 2 && left[i] && right[i]) || either[i];
  // expect: moves("bumped"; 4 * 300; 4 * 300)
  for (int i = 0; i < 100; i++) bumped[i]++, --bumped[i], bumped[i] |= 1;
  // expect: moves("first"; 0; 4 * 100) and moves("second"; 0; 4 * 100)
  for (int i = 0; i < 100; i++) first[i] = second[i] = i;
  // expect: moves("unread"; 0; 4)
  unread[0] = 1;
  for (int i = 0; i < 100; i++) sum += sizeof unread[i] + (&unread[i] - unread);
  // expect: moves("twice"; 4 * (100 + 40); 0)
  for (int i = 0; i < 100; i++) sum += MAX(twice[i], i - 40);
  // expect: moves("swapped"; 4 * 100; 4 * 100)
  for (int i = 0, j = 99; i < j; i++, j--) SWAP(swapped[i], swapped[j]);
  // expect: moves("asserted"; 4 * 100; 0)
  for (int i = 0; i < 100; i++) assert(asserted[i] == 0);
  // expect: moves("bins"; 4 * 100; 4 * 100) and moves("keys"; 4 * 100; 0)
  for (int i = 0; i < 100; i++) bins[keys[i]]++;
  // expect: moves("elvis"; 4 * 100; 0)
  for (int i = 0; i < 100; i++) sum += elvis[i] ?: 1;
  // expect: moves("even"; 0; 4 * 75) and moves("odd"; 0; 4 * 25)
  for (int i = 0; i < 100; i++) (i % 4 ? even : odd)[i] = 1;
  // expect: moves("reversed"; 4 * 200; 0)
  for (int i = 0; i < 100; i++) sum += i[reversed] + *(reversed + i);
  // expect: moves("inside"; 4 * 10; 0)
  for (int i = 0; i < 100; i++) sum += ({ int v = 0; if (i < 10) v = inside[i]; v; });
  // expect: moves("initial"; 4 * 101; 0)
  for (int i = initial[0]; i < 100; i++) {
    const int value = initial[i];
    sum += value;
  }
  // expect: moves("fixed"; 4 * 100; 4 * 100) and moves("bound"; 4 * 101; 4)
  bound[0] = 100;
  for (int i = 0; i < bound[0]; i++) fixed[2] += i;
  // expect: moves("rooted"; 8 * 100; 8 * 100)
  for (int i = 0; i < 100; i++) rooted[i] = sqrt(rooted[i]);
  // expect: moves("waves"; 16 * 100; 16 * 100)
  for (int i = 0; i < 100; i++) waves[i] *= I;
  // expect: moves("punned"; 0; 800)
  for (int i = 0; i < 800; i++) ((char *)punned)[i] = 1;
  return sum < 0;
}
