/* How a loader starts a program. Internal. */
#ifndef HASHSOC_START_H
#define HASHSOC_START_H

#include <hashsoc/cpu.h>
#include <hashsoc/soc.h>

/* Jumps to `entry`, with the interrupts, the timer, the stack's guard and the caches as they are after a reset. */
static inline __attribute__((noreturn)) void hashsoc_start_program(uintptr_t entry)
{
	__asm__ volatile("csrw mstatus, %0\n csrw mie, zero\n csrw 0xbc0, zero" : : "r"(0x1800) : "memory");
#ifdef HASHSOC_CSR_TIMER0_EN
	HASHSOC_CSR_TIMER0_EN = 0;
	HASHSOC_CSR_TIMER0_LOAD = 0;
	HASHSOC_CSR_TIMER0_RELOAD = 0;
	HASHSOC_CSR_TIMER0_EV_ENABLE = 0;
#endif
#ifdef HASHSOC_CSR_SUPERVISOR_STACK_LIMIT
	HASHSOC_CSR_SUPERVISOR_STACK_LIMIT = 0;
#endif
	hashsoc_invalidate_data_cache();
	hashsoc_invalidate_instruction_cache();
	((void (*)(void))entry)();
	__builtin_unreachable();
}

#endif
