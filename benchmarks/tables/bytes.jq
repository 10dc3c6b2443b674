# From the reports of a run with --exact and of a default one, a line for each array with 1 % of all bytes:
#   ARRAY SHARE EXACT_BYTES DEFAULT_BYTES CLAIMS_EXACT, with tabs. Bytes that are not given are "-".

def bytes: [.[] | .bytes_read, .bytes_written] | add;

# Several rows can share a name and a place, and nothing pairs them between two runs but their sum.
def arrays:
  .rows
  | group_by([.name, .file, .line])
  | map({key: "\(.[0].name) \(.[0].file):\(.[0].line)", value: {bytes: bytes, exact: all(.exact)}})
  | from_entries;

(.[0].rows | bytes) as $all
| (.[1] | arrays) as $default
| .[0] | arrays | to_entries | sort_by(.value.bytes) | reverse[]
| select(.value.bytes > 0 and .value.bytes >= $all / 100)
| [.key, .value.bytes / $all, .value.bytes, $default[.key].bytes // "-", $default[.key].exact // false]
| @tsv
