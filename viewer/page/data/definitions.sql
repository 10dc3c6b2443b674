-- Parlance's own constants, and what one sample of this run stands for.
SELECT $FEW_SAMPLES AS few_samples, $LEAST_SURE_CONFIDENCE AS least_sure_confidence,
  $PAGE_BYTES AS page_bytes, :sample_seconds AS sample_seconds
