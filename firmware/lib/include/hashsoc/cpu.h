/* What is particular to VexRiscv. Internal. */
#ifndef HASHSOC_CPU_H
#define HASHSOC_CPU_H

#include <hashsoc/cycles.h>

/*
 * The data cache is write-through, so nothing is lost. The CPU starts on this instruction even where a taken branch
 * skips it, unless two others come between.
 */
static inline void hashsoc_invalidate_data_cache(void)
{
	__asm__ volatile("nop\n nop\n .word 0x500f" : : : "memory");
}

static inline void hashsoc_invalidate_instruction_cache(void)
{
	__asm__ volatile(".word 0x100f" : : : "memory"); /* fence.i */
}

#define HASHSOC_MSTATUS_MIE 8u

/* Returns what hashsoc_release_interrupts() needs. */
static inline uint32_t hashsoc_hold_interrupts(void)
{
	uint32_t status;

	__asm__ volatile("csrrc %0, mstatus, %1" : "=r"(status) : "i"(HASHSOC_MSTATUS_MIE) : "memory");
	return status & HASHSOC_MSTATUS_MIE;
}

static inline void hashsoc_release_interrupts(uint32_t held)
{
	__asm__ volatile("csrs mstatus, %0" : : "r"(held) : "memory");
}

#endif
