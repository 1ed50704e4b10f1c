/* Which RAM is free, for a heap or for the benchmark's long messages. Internal. */
#ifndef HASHSOC_SPARE_RAM_H
#define HASHSOC_SPARE_RAM_H

#include <stddef.h>
#include <stdint.h>

/* The firmware's code and constants lie from the start of RAM up to here. */
extern const uint8_t *const hashsoc_constants_end;

/*
 * The host writes into a program what else the memories hold, such as the files of `hashsoc sim --place`: where the
 * first thing above the program starts, and where the last thing in RAM ends.
 */
extern volatile struct hashsoc_placed {
	uintptr_t start, end;
} hashsoc_placed;

#define HASHSOC_NOTHING_PLACED {UINTPTR_MAX, 0}

/* How much of a range above the program comes before any placed file. */
static inline size_t hashsoc_free_bytes(uintptr_t start, uintptr_t end)
{
	const uintptr_t placed = hashsoc_placed.start;

	end = placed < end ? placed : end;
	return end > start ? end - start : 0;
}

/* RAM that nothing else uses, aligned to 8. */
void *hashsoc_spare_ram(size_t *size);

#endif
