# shellcheck shell=bash
# Runs perf record, where the machine allows that.

# Watching for BPF programs would add a second to every run.
PERF_RECORD=(perf record -q --no-buildid-cache --no-bpf-event)

# perf_works: or says why not.
perf_works() {
  if ! command -v perf >/dev/null; then
    remark "perf is left out, as it is not installed."
  elif ! "${PERF_RECORD[@]}" -o "$WORK/perf.data" true &>"$WORK/perf.log"; then
    remark "perf is left out, as it cannot record here; see $WORK/perf.log."
  else
    return 0
  fi
  return 1
}
