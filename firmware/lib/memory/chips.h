/* What the drivers of the DRAM and the flash share. */
#ifndef HASHSOC_CHIPS_H
#define HASHSOC_CHIPS_H

#include <hashsoc/memory.h>
#include <hashsoc/soc.h>

/* Each returns NULL, or a line that says what fell short. */
const char *hashsoc_dram_init(void);
const char *hashsoc_flash_init(void);

#if defined(HASHSOC_CSR_DRAM_SETUP) || defined(HASHSOC_CSR_FLASH_CONTROL)

#include <hashsoc/cpu.h>

static inline void wait_cycles(uint32_t cycles)
{
	for (const uint32_t start = hashsoc_cycles(); hashsoc_cycles() - start < cycles;) {
	}
}

#endif

#endif
