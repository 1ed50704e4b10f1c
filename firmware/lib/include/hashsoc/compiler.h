/* Hints to the compiler. Internal. */
#ifndef HASHSOC_COMPILER_H
#define HASHSOC_COMPILER_H

/* Always inline, but in a file that is compiled for size. */
#ifdef __OPTIMIZE_SIZE__
#define HASHSOC_INLINE static inline
#else
#define HASHSOC_INLINE static inline __attribute__((always_inline))
#endif

/* A forward branch that is taken costs several cycles, so the usual case should take none. */
#define hashsoc_likely(condition) __builtin_expect(!!(condition), 1)
#define hashsoc_unlikely(condition) __builtin_expect(!!(condition), 0)

#endif
