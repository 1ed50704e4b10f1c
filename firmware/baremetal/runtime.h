/* What the shell and applications share between reset and their end. */
#ifndef HASHSOC_RUNTIME_H
#define HASHSOC_RUNTIME_H

#include <hashsoc/soc.h>
#include <hashsoc/spare_ram.h>
#include <stdbool.h>

#define WEAK __attribute__((weak)) /* an application may replace it */

/* The stack may grow down to here. Only hashsoc's own SoC can enforce that. */
static inline void hashsoc_limit_stack(uintptr_t limit)
{
#ifdef HASHSOC_CSR_SUPERVISOR_STACK_LIMIT
	HASHSOC_CSR_SUPERVISOR_STACK_LIMIT = limit + 15; /* it rounds down to 16 */
#else
	(void)limit;
#endif
}

extern char __heap_start[], __stack_floor[], __stack_top[];

/* Otherwise the program and its heap are in the DRAM. */
static inline bool hashsoc_heap_meets_stack(void)
{
	return (uintptr_t)__heap_start < (uintptr_t)__stack_top;
}

/* The stack may reach neither a heap that ends here, nor a loader, nor a placed file. */
static inline void hashsoc_keep_stack_above(const void *heap_end)
{
	const uintptr_t own = (uintptr_t)(hashsoc_heap_meets_stack() ? heap_end : __stack_floor), placed = hashsoc_placed.end;

	hashsoc_limit_stack(own > placed ? own : placed);
}

void _start(void) __attribute__((noreturn));

/* Ends the program and says why, unless that is empty. In it, %d is `status`. */
__attribute__((noreturn)) void hashsoc_exit(const char *why, int status);

/* The same for a crash, whose callers are told too. In `why`, %d is `number`, %p the same in hex, and %x `place`. */
__attribute__((noreturn)) void hashsoc_stop(const char *why, int32_t number, uint32_t place);

/* The same for a trap, from its mcause, mtval, mip, mepc and three registers. */
__attribute__((noreturn)) void hashsoc_report_trap(uint32_t cause, uint32_t address, uint32_t pending, uintptr_t pc,
						   uintptr_t ra, uintptr_t sp, uintptr_t fp);

/* What follows each. An application waits for a reset, and the shell starts again. */
__attribute__((noreturn)) void hashsoc_after_stop(void);

#endif
