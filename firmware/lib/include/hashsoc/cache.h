/*
 * Keeps the CPU from reading stale data where the engine has written. Internal.
 *
 * VexRiscv's data cache is direct-mapped and write-through. No instruction drops one line, and emptying it all costs
 * the caller a miss for every line. But a load from another address with the same index leaves a line absent: a hit
 * proves that it was, and a miss evicts it.
 */
#ifndef HASHSOC_CACHE_H
#define HASHSOC_CACHE_H

#include <hashsoc/cpu.h>
#include <hashsoc/soc.h>
#include <stddef.h>

/* Brings each line of a range that is not empty into the cache. It goes from both ends, to halve the branches. */
static inline __attribute__((always_inline)) void hashsoc_load_lines(uintptr_t start, size_t size)
{
	const uintptr_t line = HASHSOC_CACHE_LINE_BYTES;
	uintptr_t first = start & -line, end = (start + size + line - 1) & -line;

	__asm__ volatile("1: lw zero, 0(%0)\n addi %1, %1, -%2\n addi %0, %0, %2\n lw zero, 0(%1)\n bltu %0, %1, 1b"
			 : "+r"(first), "+r"(end)
			 : "i"(HASHSOC_CACHE_LINE_BYTES)
			 : "memory");
}

/*
 * Each load lies an odd number of cache sizes from the line that it evicts, so never on that line itself. The window is
 * three cache sizes of any memory, aligned to two.
 */
static inline __attribute__((always_inline)) void hashsoc_evict(const void *start, size_t size)
{
	const uintptr_t alias = ((uintptr_t)start + HASHSOC_CACHE_BYTES) % (2 * HASHSOC_CACHE_BYTES);

	if (__builtin_expect(size < HASHSOC_CACHE_BYTES, 1))
		hashsoc_load_lines(HASHSOC_EVICTION_WINDOW + alias, size);
	else
		hashsoc_invalidate_data_cache();
}

#endif
