SELECT array, bin, start_seconds, bin_seconds, seconds, stall_seconds FROM array_history
