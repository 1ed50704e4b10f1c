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

extern char __data_start[], __data_end[], __data_copy[], __bss_start[], __bss_end[];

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

static char *append_digits(char *text, uint32_t value, uint32_t base, int at_least)
{
	if (value >= base || at_least > 1)
		text = append_digits(text, value / base, base, at_least - 1);
	*text = "0123456789abcdef"[value % base];
	return text + 1;
}

WEAK void hashsoc_after_stop(void)
{
	for (;;) {
	}
}

/* It needs no printf and no variable, as the program may have spoilt them all. */
void hashsoc_stop(const char *why, int32_t number, uint32_t place)
{
	char text[128], *end = text;

	for (; *why; why++) {
		if (*why != '%') {
			*end++ = *why;
		} else if (*++why == 'd') {
			if (number < 0)
				*end++ = '-';
			end = append_digits(end, number < 0 ? -(uint32_t)number : (uint32_t)number, 10, 1);
		} else {
			end = append_digits(end, *why == 'x' ? place : (uint32_t)number, 16, 8);
		}
	}
	*end = '\0';
	hashsoc_end_simulation(text);
	if (end != text) {
		hashsoc_console_write("\r\nerror: ", 9);
		hashsoc_console_write(text, (size_t)(end - text));
		hashsoc_console_write("\r\n", 2);
	}
	hashsoc_after_stop();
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
#if defined(HASHSOC_CSR_SUPERVISOR_STORED_TO_FLASH) && defined(HASHSOC_SPIFLASH_ORIGIN)
		if (HASHSOC_CSR_SUPERVISOR_STORED_TO_FLASH)
			return "a store to the read-only mapping of the flash near 0x%x";
#endif
		return "an access to an address with no memory near 0x%x";
	default:
		return NULL;
	}
}

void hashsoc_report_trap(uint32_t cause, uint32_t place, uint32_t address, uint32_t stack_pointer, uint32_t pending)
{
	/* An overflow that cannot interrupt is brought here by force, and then only `pending` tells of it. */
	if (pending & 1 << STACK_ALARM)
		hashsoc_stop(cause == (INTERRUPT | STACK_ALARM) ? OVERFLOWED " near 0x%x" : OVERFLOWED " while interrupts were off",
			     (int32_t)((uintptr_t)__stack_top - stack_pointer), place);
	if (explain(cause))
		hashsoc_stop(explain(cause), (int32_t)address, place);
	hashsoc_stop("a trap with mcause 0x%p at 0x%x", (int32_t)cause, place);
}
