/* The numbers behind the diagnosis that no calibration gives. SQL and rules write one as `$NAME`.
 *
 * One that is called fitted was chosen so that the programs of testsuite/diagnosis get their
 * finding and their repairs none, and `./dev bench savings` checks the savings that follow from it.
 */
#ifndef PARLANCE_NVMODEL_DEFINITIONS_ASSUMPTIONS_H
#define PARLANCE_NVMODEL_DEFINITIONS_ASSUMPTIONS_H

#define EACH_ASSUMPTION(ASSUME)                                                                    \
  /* For a profile with no calibration: round figures for a server of about 2020. */               \
  ASSUME(USUAL_BANDWIDTH, 12e9)                                                                    \
  ASSUME(USUAL_CACHE_BANDWIDTH, 30e9)                                                              \
  ASSUME(USUAL_LATENCY_SECONDS, 100e-9)                                                            \
  ASSUME(USUAL_GATHER_SECONDS, 8e-9)                                                               \
  ASSUME(USUAL_UPDATE_SECONDS, 0.4e-9)                                                             \
  ASSUME(USUAL_ATOMIC_SECONDS, 4e-9)                                                               \
  ASSUME(USUAL_ADDITION_SECONDS, 1.3e-9)                                                           \
  ASSUME(USUAL_CYCLE_SECONDS, 0.33e-9)                                                             \
  ASSUME(USUAL_DIVISION_SECONDS, 1.5e-9)                                                           \
  ASSUME(USUAL_BRANCH_MISS_SECONDS, 6e-9)                                                          \
  ASSUME(USUAL_BARRIER_SECONDS, 200e-9)                                                            \
  ASSUME(USUAL_THREAD_SECONDS, 30e-6)                                                              \
  ASSUME(USUAL_SHARED_CACHE_RATIO, 32) /* to a core's own cache */                                 \
  ASSUME(USUAL_REMOTE_RATIO, 2)        /* what ACPI's tables usually say of two sockets */         \
                                                                                                   \
  /* Of the verdict. A loop at this share of a limit could gain less than noise and the       */   \
  /* calibration's own error hide. */                                                              \
  ASSUME(NEAR_LIMIT_SHARE, 0.7)                                                                    \
  ASSUME(HEALTHY_SHARE, 0.8)                                                                       \
  ASSUME(FEWEST_JUDGED_SAMPLES, 25)                                                                \
  /* A saving with no model is taken as half of its cost, and is marked as uncertain. */           \
  ASSUME(GUESSED_SHARE, 0.5)                                                                       \
  ASSUME(GUESS_CONFIDENCE, 0.4)                                                                    \
  /* The top of the search passes over what takes half of the least saving worth showing. */       \
  ASSUME(LEAST_REFINED_SHARE, 0.01)                                                                \
                                                                                                   \
  /* Of samples, which are 4 ms apart, and of counts. */                                           \
  ASSUME(UNSEEN_SECONDS, 0.002) /* more likely than not to have no sample */                       \
  ASSUME(FEWEST_SAMPLES, 3)     /* that are no chance */                                           \
  ASSUME(SURE_SAMPLES, 30)      /* which leave an error under a fifth */                           \
  ASSUME(COUNT_ERROR, 0.05)     /* that an estimated count may have */                             \
  /* From so many on, their cost could show in a run of a second. */                               \
  ASSUME(SEVERAL_EVENTS, 20) /* waits or system calls */                                           \
  ASSUME(MANY_FAULTS, 1000)                                                                        \
  ASSUME(MANY_STEPS, 100000) /* allocations, or chunks of a loop */                                \
  /* The bounds of a saving whose model is rough, as shares of its cost. */                        \
  ASSUME(LEAST_SAVED_SHARE, 0.1)                                                                   \
  ASSUME(MOST_SAVED_SHARE, 0.95)                                                                   \
  /* A thread or rank is named if it has this share of a cost, and so many times its fair one. */  \
  ASSUME(BEARER_SHARE, 0.6)                                                                        \
  ASSUME(BEARER_RATIO, 1.6)                                                                        \
                                                                                                   \
  /* Of accesses, all fitted. Stalls are out of order if they take this many times what the   */   \
  /* same accesses would take in order.                                                       */   \
  ASSUME(DISORDER_RATIO, 1.5)                                                                      \
  ASSUME(FAR_LARGER_RATIO, 8)        /* which no model's error could explain */                    \
  ASSUME(LEAST_STREAM_SHARE, 0.0625) /* of a core's bandwidth, for a stream */                     \
  ASSUME(HOT_FIELD_SHARE, 0.005)     /* of a loop's bytes */                                       \
  ASSUME(STALLING_SHARE, 0.35)       /* of a loop that waits for its stream */                     \
  ASSUME(MOST_STREAM_REUSE, 4)       /* of each element, in a loop that only streams */            \
  ASSUME(SHORT_LOOP_TRIPS, 64)       /* its lines are still cached when it comes round again */    \
  ASSUME(TILE_SIDE, 32)              /* two tiles of doubles fill half of a first-level cache */   \
  ASSUME(TILING_GAIN, 0.65)          /* the share of a swap's saving that tiles get */             \
  ASSUME(STREAM_SPLIT_GAIN, 0.95) /* the share of the unused bytes' stalls that a split saves */   \
  ASSUME(CACHED_SPLIT_GAIN, 0.7)  /* the same for random accesses that then fit the caches */      \
  ASSUME(RANDOM_SPLIT_GAIN, 0.35) /* and for those that still do not */                            \
  ASSUME(HOT_LOOP_SHARE, 1.0 / 7) /* of the costliest loop over an array of structs */             \
  ASSUME(CONFLICT_BYTES, 1024)    /* rows this far apart share 4 of a first cache's 64 sets */     \
  /* A setting is offered where it should save this share, which shows beyond noise. */            \
  ASSUME(LEAST_SETTING_SHARE, 0.05)                                                                \
                                                                                                   \
  /* Of machine code. Cores since 2015 start four instructions a cycle or more, and those of */    \
  /* x86-64 and Arm all have vectors of 16 bytes, which builds use by default. */                  \
  ASSUME(INSTRUCTIONS_PER_CYCLE, 4)                                                                \
  ASSUME(BASE_VECTOR_BYTES, 16)                                                                    \
  /* The rest is fitted. A model bounds a loop if it explains this share; a core may be shared. */ \
  ASSUME(BOUNDING_SHARE, 0.4)                                                                      \
  ASSUME(SLOW_RATIO, 1.8)            /* of a loop's time to all its models, for another cause */   \
  ASSUME(SOMEWHAT_SLOW_RATIO, 1.25)  /* the same, where most samples show that cause */            \
  ASSUME(TELLING_SAMPLE_SHARE, 0.25) /* of a loop's samples, at one kind of instruction */         \
  ASSUME(LEAST_MISSED_SHARE, 0.1)    /* of iterations that miss a branch; at random, half do */    \
  ASSUME(LEAST_VECTOR_TRIPS, 16)                                                                   \
  ASSUME(VECTOR_EFFICIENCY, 0.8)        /* of the lanes' speed-up, that a loop gets */             \
  ASSUME(UNOPTIMISED_STACK_SHARE, 0.25) /* of instructions, where no variable is in a register */  \
  /* The shares of their time that cheaper code saves; fitted. */                                  \
  ASSUME(OPTIMISING_GAIN, 0.7)                                                                     \
  ASSUME(SHORTCUT_GAIN, 0.9) /* products or a table for libm, an array for a tree, no copy */      \
  ASSUME(SINGLE_PRECISION_GAIN, 0.35)                                                              \
  ASSUME(RECIPROCAL_GAIN, 0.7)                                                                     \
  ASSUME(BATCH_EFFICIENCY, 0.5) /* of the peak, that a product of matrices reaches */              \
  ASSUME(INDEX_SECONDS, 4e-9)   /* a hash table with an integer key, at its best */                \
  ASSUME(STRING_KEY_SECONDS, 30e-9)                                                                \
  ASSUME(LEAST_SEARCH_TRIPS, 16) /* below which no table beats a loop */                           \
  /* Of caches: a first one has 8 ways or more, of one page each. */                               \
  ASSUME(CACHE_WAYS, 8)                                                                            \
  /* Of small blocks. glibc adds a header and rounds up, and a pointer leads to each. */           \
  ASSUME(BLOCK_OVERHEAD_BYTES, 24)                                                                 \
  ASSUME(SMALL_BLOCK_BYTES, 1024)                                                                  \
  ASSUME(MANY_BLOCKS, 10000)                                                                       \
  /* Open MPI's and MPICH's sends return at once below 4 to 64 KiB. */                             \
  ASSUME(BLOCKING_MESSAGE_BYTES, 16 << 10)                                                         \
                                                                                                   \
  /* Of pages. The kernel's locks leave this share of what parallel faults would save; fitted. */  \
  ASSUME(PARALLEL_FAULT_GAIN, 0.7)                                                                 \
  ASSUME(REFAULT_RATIO, 1.5)         /* of faulted to live bytes: pages came more than once */     \
  ASSUME(POOL_BLOCKS, 64)            /* live at once, too many to keep one by one */               \
  ASSUME(LARGE_ARRAY_BYTES, 2 << 20) /* one huge page, which has one home */                       \
  ASSUME(MMAP_THRESHOLD_BYTES, 128 << 10) /* glibc's default */                                    \
                                                                                                   \
  /* Of sharing. A line has 16 words or fewer, so threads that use the same data meet at one  */   \
  /* address in far more of their pairs of samples than this, and others in none.             */   \
  ASSUME(SAME_ADDRESS_SHARE, 0.02)                                                                 \
  /* Fitted: no pair at one address shows something only among many pairs, or many samples. */     \
  ASSUME(MANY_PAIRS, 200)                                                                          \
  ASSUME(SAMPLES_PER_ADDRESS, 2.5)                                                                 \
  ASSUME(MOST_SAMPLES_PER_RIVAL, 5) /* in a line, that another thread's can explain */             \
  ASSUME(SAME_STRETCH_SHARE, 0.65)  /* of an array, that threads all update */                     \
  /* Of an array's accesses in a loop. With fewer stores, a line is read many times between   */   \
  /* two of them, and the stalls are those of any read.                                       */   \
  ASSUME(LEAST_SHARED_WRITES, 1.0 / 16)                                                            \
                                                                                                   \
  /* Of threads, all fitted. */                                                                    \
  ASSUME(SHORT_REGION_SECONDS, 10e-6) /* of work for each thread: about ten times a fork's cost */ \
  ASSUME(SHORT_TASK_SECONDS, 5e-6)                                                                 \
  ASSUME(TASK_SECONDS, 200e-9)          /* the least that handing one out takes */                 \
  ASSUME(CHUNK_SECONDS, 50e-9)          /* the same for a dynamic schedule */                      \
  ASSUME(AMPLE_WORK_SECONDS, 20e-6)     /* for a chunk or a region to be worth its overhead */     \
  ASSUME(BRIEF_LOCK_SECONDS, 2e-6)      /* a wait that is all in taking the lock */                \
  ASSUME(LEAST_SKEW, 0.08)              /* of counted iterations, for an imbalance */              \
  ASSUME(LEAST_TIMED_IMBALANCE, 0.22)   /* of waits alone, which noise can reach */                \
  ASSUME(LEAST_BARRIER_IMBALANCE, 0.05) /* of waits that counts bear out */                        \
  ASSUME(LEAST_JOIN_IMBALANCE, 0.12)    /* the same, where threads start at different times */     \
  ASSUME(MOST_SKEW_RATIO, 1.5)          /* of the waits to what the counts explain */              \
  ASSUME(TURN_TAKING_SHARE, 0.3)        /* of waits that no one thread or rank causes */           \
  ASSUME(LONG_WAIT_SECONDS, 300e-6)     /* far beyond a barrier's own cost */                      \
  ASSUME(LONG_TASK_SECONDS, 1e-3)                                                                  \
  ASSUME(LONE_WAIT_SHARE, 0.1) /* of the run, for a few waits at a lock */                         \
  ASSUME(REGION_OVERHEAD_SHARE, 0.35)                                                              \
  ASSUME(TASK_OVERHEAD_SHARE, 0.2)                                                                 \
  ASSUME(PIECES_PER_THREAD, 16) /* enough to even the work out */                                  \
  ASSUME(FEW_CHUNKS, 64)                                                                           \
  ASSUME(FEWEST_SHARED_TRIPS, 8)   /* of a loop that is worth a pragma */                          \
  ASSUME(LEAST_SHARED_WORK, 0.1)   /* of a team's time, for a loop that is what it shares out */   \
  ASSUME(LEAST_ALONE_SHARE, 0.6)   /* of serial code, in which the others idle */                  \
  ASSUME(LATER_START_SHARE, 0.1)   /* of its life, for a thread of another batch */                \
  ASSUME(LEAST_WAIT_SECONDS, 0.04) /* ten of the scheduler's time slices */                        \
  ASSUME(CROWDING_RATIO, 1.25)     /* threads that want to run, for each processor */              \
                                                                                                   \
  /* Of files and messages, all fitted. What a byte still takes in large calls: */                 \
  ASSUME(FILE_BYTE_SECONDS, 1e-9)                                                                  \
  ASSUME(STREAM_BYTE_SECONDS, 3e-9)                                                                \
  ASSUME(MESSAGE_BYTE_SECONDS, 0.5e-9)                                                             \
  ASSUME(SYSTEM_CALL_SECONDS, 1e-6) /* a file call that takes longer made one */                   \
  ASSUME(STREAM_CALL_SECONDS, 100e-9)                                                              \
  ASSUME(DEVICE_CALL_SECONDS, 10e-6)  /* a read that takes this much longer waited for a disk */   \
  ASSUME(MESSAGE_SECONDS, 2e-6)       /* a wait that is only a small message's way */              \
  ASSUME(LEAST_BUFFER_BYTES, 512)     /* a stream that writes less at a time is flushed */         \
  ASSUME(SLOWER_RANK_RATIO, 1.1)      /* of its time to the others', with more counted work */     \
  ASSUME(LEAST_AWAITED_SHARE, 0.15)   /* of a rank's extra work, that others wait for */           \
  ASSUME(LEAST_EXPLAINED_SHARE, 0.25) /* of a wait, that the extra work comes to */                \
  ASSUME(WAITING_TOO_SHARE, 0.7)      /* of the longest wait, for a rank that is no cause */       \
  ASSUME(LATE_RANK_RATIO, 2.5)        /* of its time to the others', without counts to show it */

#endif
