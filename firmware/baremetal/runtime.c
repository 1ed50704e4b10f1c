/* The start and the end of every bare-metal program. */
#include "runtime.h"

#include <hashsoc/cpu.h>
#include <hashsoc/memory.h>
#include <hashsoc/shell.h>
#include <hashsoc/stop.h>
#include <string.h>

#define INTERRUPT 0x80000000u
#define STACK_ALARM 3
#define BUS_ALARM 7
#define OVERFLOWED "the stack overflowed at a depth of %d bytes"

extern char __data_start[], __data_end[], __data_copy[], __bss_start[], __bss_end[], __fini_array_end[];

volatile struct hashsoc_placed hashsoc_placed = HASHSOC_NOTHING_PLACED;

/* A reset does not reload RAM. So the first boot saves the initialised data, and each later one restores it. */
void hashsoc_prepare_memory(void)
{
	static volatile bool saved __attribute__((section(".kept")));
	const size_t data_bytes = (size_t)(__data_end - __data_start);

	hashsoc_keep_stack_above(__heap_start);
	memcpy(saved ? __data_start : __data_copy, saved ? __data_copy : __data_start, data_bytes);
	saved = true;
	memset(__bss_start, 0, (size_t)(__bss_end - __bss_start));
	hashsoc_memory_init(hashsoc_console_write);
}

/* An overflow has locked the RAM, so this may not use the stack. The cache has kept the stores that the RAM refused. */
void hashsoc_unlock_memory(void)
{
	hashsoc_limit_stack(0);
	hashsoc_invalidate_data_cache();
}

static char *append_digits(char *text, uint32_t value, uint32_t base, uint32_t first_weight)
{
	for (uint32_t weight = first_weight; weight; weight /= base) {
		if (value >= weight || weight == 1 || base == 16)
			*text++ = "0123456789abcdef"[value / weight % base];
	}
	return text;
}

WEAK void hashsoc_after_stop(void)
{
	for (;;) {
	}
}

/* It needs no printf and no variable, as the program may have spoilt them all. */
static __attribute__((noreturn)) void finish(const char *why, int32_t number, uint32_t place, struct hashsoc_crash *crash)
{
	char text[128], *end = text;

	for (; *why; why++) {
		if (*why != '%') {
			*end++ = *why;
		} else if (*++why == 'd') {
			if (number < 0)
				*end++ = '-';
			end = append_digits(end, number < 0 ? -(uint32_t)number : (uint32_t)number, 10, 1000000000);
		} else {
			end = append_digits(end, *why == 'x' ? place : (uint32_t)number, 16, 0x10000000);
		}
	}
	*end = '\0';
	if (crash) {
		crash->stack_start = (uintptr_t)(hashsoc_heap_meets_stack() ? __heap_start : __stack_floor);
		crash->stack_end = (uintptr_t)__stack_top;
		crash->code_start = (uintptr_t)_start;
		crash->code_end = (uintptr_t)__fini_array_end;
	}
	hashsoc_tell_end(text, crash);
	if (end != text) {
		hashsoc_console_write("\r\nerror: ", 9);
		hashsoc_console_write(text, (size_t)(end - text));
		hashsoc_console_write("\r\n", 2);
	}
	hashsoc_after_stop();
}

void hashsoc_exit(const char *why, int status)
{
	finish(why, status, 0, NULL);
}

void hashsoc_stop(const char *why, int32_t number, uint32_t place)
{
	struct hashsoc_crash crash;

	__asm__ volatile("auipc t0, 0\n sw t0, %0\n sw ra, %1\n sw sp, %2\n sw s0, %3"
			 : "=m"(crash.pc), "=m"(crash.ra), "=m"(crash.sp), "=m"(crash.fp)
			 :
			 : "t0");
	finish(why, number, place, &crash);
}

/* An interrupt comes a few instructions after its cause, so its place is only near. */
static const char *explain(uint32_t cause)
{
	switch (cause) {
	case 0:
		return "a jump to the misaligned address 0x%p at 0x%x";
	case 2:
		return "an illegal instruction at 0x%x";
	case 3:
		return "a breakpoint at 0x%x";
	case 4:
		return "a load from the misaligned address 0x%p at 0x%x";
	case 6:
		return "a store to the misaligned address 0x%p at 0x%x";
	case INTERRUPT | BUS_ALARM:
		return "an access to an address with no memory near 0x%x";
	default:
		return NULL;
	}
}

void hashsoc_report_trap(uint32_t cause, uint32_t address, uint32_t pending, uintptr_t pc, uintptr_t ra, uintptr_t sp,
			 uintptr_t fp)
{
	struct hashsoc_crash crash = {.pc = pc, .ra = ra, .sp = sp, .fp = fp};
	const int32_t depth = (int32_t)((uintptr_t)__stack_top - sp);

	if (cause == (INTERRUPT | STACK_ALARM))
		finish(OVERFLOWED " near 0x%x", depth, pc, &crash);
	if (pending & 1 << STACK_ALARM) /* it could not interrupt, and was brought here by force */
		finish(OVERFLOWED " while interrupts were off", depth, 0, NULL);
	if (pc == 0)
		finish("a call through NULL at 0x%x", 0, ra - 4, &crash);
	if (pending & 1 << BUS_ALARM)
		cause = INTERRUPT | BUS_ALARM;
	if (explain(cause))
		finish(explain(cause), (int32_t)address, pc, &crash);
	finish("a trap with mcause 0x%p at 0x%x", (int32_t)cause, pc, &crash);
}
