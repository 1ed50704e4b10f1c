/*
 * Whether a range is memory. Internal.
 *
 * LiteX answers a read of an unmapped address with all ones and no error, so a bad address would give a wrong digest.
 * Every range is checked here first, for both engines.
 */
#ifndef HASHSOC_RANGES_H
#define HASHSOC_RANGES_H

#include <hashsoc/compiler.h>
#include <hashsoc/memory.h>
#include <hashsoc/soc.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Boot may find less of a memory than the SoC has room for. The compiler resolves the comparisons. */
static inline size_t hashsoc_found_size(uintptr_t origin, size_t region_size)
{
#ifdef HASHSOC_CSR_DRAM_SETUP
	if (origin == HASHSOC_DRAM_ORIGIN)
		return hashsoc_dram_size;
#endif
#ifdef HASHSOC_CSR_FLASH_CONTROL
	if (origin == HASHSOC_SPIFLASH_ORIGIN)
		return hashsoc_flash_size;
#endif
	(void)origin;
	return region_size;
}

static inline bool hashsoc_inside(uintptr_t start, size_t size, uintptr_t origin, size_t region_size)
{
	region_size = hashsoc_found_size(origin, region_size);
	/* A start below the origin wraps to a large offset, and nothing here can overflow. */
	return hashsoc_likely(size <= region_size) && hashsoc_likely(start - origin <= region_size - size);
}

static inline bool hashsoc_readable(const void *start, size_t size)
{
#define HASHSOC_IN(origin, region_size, writable) hashsoc_inside((uintptr_t)start, size, origin, region_size) ||
	return HASHSOC_REGIONS(HASHSOC_IN) size == 0;
#undef HASHSOC_IN
}

static inline bool hashsoc_writable(const void *start, size_t size)
{
#define HASHSOC_IN(origin, region_size, writable) \
	(writable && hashsoc_inside((uintptr_t)start, size, origin, region_size)) ||
	return HASHSOC_REGIONS(HASHSOC_IN) size == 0;
#undef HASHSOC_IN
}

#endif
