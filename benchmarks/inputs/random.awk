# A whole number below `limit`. Each awk's own rand() gives another sequence.
function below(limit) {
  state = (state ? state : 1) * 48271 % 2147483647
  return int(state / 2147483647 * limit)
}
