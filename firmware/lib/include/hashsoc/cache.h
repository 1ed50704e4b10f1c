/*
 * Keeps the CPU from reading stale data where the engine has written. Internal.
 *
 * VexRiscv's data cache is direct-mapped and write-through. No instruction drops one line, and emptying it all costs
 * the caller a miss for every line. But a load from another address with the same index leaves a line absent: a hit
 * proves that it was, and a miss evicts it.
 */
#ifndef HASHSOC_CACHE_H
#define HASHSOC_CACHE_H

#include <hashsoc/compiler.h>
#include <hashsoc/cpu.h>
#include <hashsoc/soc.h>
#include <stddef.h>

/* The lines of a range that is not empty: where the first starts, and where the last ends. */
struct hashsoc_lines {
	uintptr_t first, end;
};

HASHSOC_INLINE struct hashsoc_lines hashsoc_lines_of(uintptr_t start, size_t size)
{
	const uintptr_t line = HASHSOC_CACHE_LINE_BYTES;

	return (struct hashsoc_lines){start & -line, (start + size + line - 1) & -line};
}

/*
 * Those that evict a range which is smaller than the cache. Each lies an odd number of cache sizes from its line, so is
 * never that line itself. The window is three cache sizes of any memory, aligned to two.
 */
HASHSOC_INLINE struct hashsoc_lines hashsoc_rivals_of(const void *start, size_t size)
{
	const uintptr_t alias = ((uintptr_t)start + HASHSOC_CACHE_BYTES) % (2 * HASHSOC_CACHE_BYTES);

	return hashsoc_lines_of(HASHSOC_EVICTION_WINDOW + alias, size);
}

/* Brings them into the cache. It goes from both ends, to halve the branches. */
HASHSOC_INLINE void hashsoc_load_lines(struct hashsoc_lines lines)
{
	__asm__ volatile("1: lw zero, 0(%0)\n addi %1, %1, -%2\n addi %0, %0, %2\n lw zero, 0(%1)\n bltu %0, %1, 1b"
			 : "+r"(lines.first), "+r"(lines.end)
			 : "i"(HASHSOC_CACHE_LINE_BYTES)
			 : "memory");
}

HASHSOC_INLINE void hashsoc_evict(const void *start, size_t size)
{
	if (hashsoc_likely(size < HASHSOC_CACHE_BYTES))
		hashsoc_load_lines(hashsoc_rivals_of(start, size));
	else
		hashsoc_invalidate_data_cache();
}

#endif
