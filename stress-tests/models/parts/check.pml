/* A model declares its switches as mtype names. -DWITHOUT=name turns one off. */
#ifndef WITHOUT
#define WITHOUT 0
#endif
#define ON(safeguard) (WITHOUT != safeguard)

/* A failure is a variable that stays false, so that Spin prints its name with the assertion. */
#define require(condition, failure) assert((condition) || failure)

#define MIN(a, b) ((a) < (b) -> (a) : (b))
#define MAX(a, b) ((a) > (b) -> (a) : (b))

/* Bounds that are 0 unless stated. */
#ifndef SENDER_DEATHS
#define SENDER_DEATHS 0
#endif
#ifndef RECEIVER_DEATHS
#define RECEIVER_DEATHS 0
#endif
#ifndef REFUSALS
#define REFUSALS 0
#endif
#ifndef MANUAL_COMMIT
#define MANUAL_COMMIT 0
#endif
