#!/usr/bin/env bash
# A run that computes and then sleeps is heard to do so.
source "$(dirname "$0")/../check.sh"

cat >two.c <<'END'
#include <time.h>
#include <unistd.h>
static void rest(void) { usleep(800000); }
int main(void) {
  for (double x = 2; clock() < CLOCKS_PER_SEC / 2;)
    for (int i = 0; i < 1000000; i++) __asm__ volatile("sqrtsd %0, %0" : "+x"(x));
  rest();
}
END
"$PARLANCE" gcc -O1 two.c -o two
expect_status 0 "$PARLANCE" run ./two
expect_status 0 "$PARLANCE" export --to wav
tone_of() { sed -nE "s/.* ([0-9]+) Hz $1.*/\1/p" "$ERR"; }
tones=("$(tone_of executes)" "$(tone_of sleeps)")
expect_status 0 "$PARLANCE" export -o two.wav

# The strength of each tone, near the start and near the end.
expect_json '.[0][0] > 10 * .[0][1] and .[1][1] > 10 * .[1][0]' python3 - "${tones[@]}" <<'END'
import array, cmath, sys, wave

sound = wave.open("two.wav")
rate = sound.getframerate()
samples = array.array("h", sound.readframes(sound.getnframes()))
assert len(samples) == 8 * rate
print([[abs(sum(samples[int(start * rate) + i] * cmath.exp(2j * cmath.pi * int(tone) * i / rate)
                for i in range(rate // 4))) for tone in sys.argv[1:]] for start in (0.3, 7.2)])
END
