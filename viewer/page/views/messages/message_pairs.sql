-- What each rank exchanged with its peers. Beyond 64 ranks, `peer` is the first of `peers` that are
-- summed. The arrays that move most are kept while there is room; array -1 is the rest.
WITH grouping AS MATERIALIZED (
  SELECT max(max(rank), coalesce((SELECT max(peer) FROM transfer_total), 0)) + 1 AS ranks FROM process
), pairs AS MATERIALIZED (
  SELECT array, verb = 'sends' AS is_sent, rank, peer - peer % ((ranks + 63) / 64) AS peer, ranks,
    total(sent_bytes + received_bytes) AS bytes, total(count) AS calls, total(seconds) AS seconds
  FROM grouping, transfer_total WHERE verb IN ($MESSAGE_VERBS) AND peer >= 0 GROUP BY 1, 2, 3, 4
), ranked AS (
  SELECT coalesce(array, 0) AS id, sum(count(*)) OVER (ORDER BY total(bytes) DESC, array) AS so_far
  FROM pairs GROUP BY array
)
SELECT iif(coalesce(array, 0) IN (SELECT id FROM ranked WHERE so_far <= 40000), array, -1) AS array,
  is_sent, rank, peer, (ranks + 63) / 64 AS peers, ranks, CAST(total(bytes) AS INTEGER) AS bytes,
  CAST(total(calls) AS INTEGER) AS calls, CAST(round(total(seconds) * 1e6) AS INTEGER) AS microseconds
FROM pairs GROUP BY 1, 2, 3, 4
