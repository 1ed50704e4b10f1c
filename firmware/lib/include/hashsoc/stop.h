/* How a program tells the host of its end. Internal. */
#ifndef HASHSOC_STOP_H
#define HASHSOC_STOP_H

#include <hashsoc/soc.h>
#include <stdbool.h>
#include <stddef.h>

/* What the host needs to find a crash's callers. The stack in use lies from `stack_start` to `stack_end`. */
struct hashsoc_crash {
	uintptr_t pc, ra, sp, fp;
	uintptr_t stack_start, stack_end, code_start, code_end;
};

#ifdef HASHSOC_CSR_UART_TETHER_CONTROL

/* As in soc/tether.py. */
#define HASHSOC_REPORT(letter) "\xf8\xa3\xd1\xc5\xe9\xb7\x92\x8e" letter
#define HASHSOC_REPORT_BEGUN HASHSOC_REPORT("B")
#define HASHSOC_REPORT_STOPPED HASHSOC_REPORT("S")
#define HASHSOC_REPORT_ENDED HASHSOC_REPORT("E")

#define HASHSOC_TETHER_ON 1u
#define HASHSOC_TETHER_CALLING 2u
#define HASHSOC_MOST_STACK_WORDS 256

static inline bool hashsoc_is_tethered(void)
{
#if defined(HASHSOC_OWN_SHELL) && !defined(HASHSOC_CSR_DRAM_SETUP)
	return false; /* it starts no program, and has no room to spare */
#else
	return HASHSOC_CSR_UART_TETHER_CONTROL & HASHSOC_TETHER_ON;
#endif
}

/* To the host at the other end of the line, or else to the simulation. */
static inline void hashsoc_tell(uint8_t byte)
{
	if (!hashsoc_is_tethered()) {
		HASHSOC_CSR_SUPERVISOR_LAST_WORDS = byte;
		return;
	}
	while (HASHSOC_CSR_UART_TXFULL) {
	}
	HASHSOC_CSR_UART_RXTX = byte;
}

static inline void hashsoc_tell_text(const char *text)
{
	while (*text)
		hashsoc_tell((uint8_t)*text++);
}

static inline void hashsoc_tell_words(uintptr_t first, uintptr_t second)
{
	for (int digit = 0; digit < 16; digit++)
		hashsoc_tell("0123456789abcdef"[(digit < 8 ? first : second) >> (28 - digit % 8 * 4) & 15]);
}

/* Of the stack, only a word that points into the code or the stack can be a return address or a frame pointer. */
static inline void hashsoc_tell_trail(const struct hashsoc_crash *crash)
{
	uintptr_t at = (crash->sp > crash->stack_start ? crash->sp : crash->stack_start) & -sizeof(at);

	hashsoc_tell('\n');
	hashsoc_tell_words(crash->pc, crash->ra);
	hashsoc_tell_words(crash->sp, crash->fp);
	for (int told = 0; at < crash->stack_end && told < HASHSOC_MOST_STACK_WORDS; at += sizeof(at)) {
		const uintptr_t word = *(const uintptr_t *)at;

		if ((word >= crash->code_start && word <= crash->code_end) || (word > at && word <= crash->stack_end)) {
			hashsoc_tell_words(at, word);
			told++;
		}
	}
}

/*
 * Ends `hashsoc sim` or `hashsoc run`: with status 0 if `failure` is empty, else with 1 and that text. The host adds the
 * function and the line to an address that follows "at" or "near", and with a `crash` the callers. It returns only on a
 * board that no host attends.
 */
static inline void hashsoc_tell_end(const char *failure, const struct hashsoc_crash *crash)
{
	if (hashsoc_is_tethered())
		hashsoc_tell_text(HASHSOC_REPORT_ENDED);
	__asm__ volatile("nop\n nop\n nop" : : : "memory"); /* a byte takes two cycles to show in the UART's FIFO */
	while (!HASHSOC_CSR_UART_TXEMPTY) {
	}
	hashsoc_tell_text(failure);
	if (crash)
		hashsoc_tell_trail(crash);
	hashsoc_tell(0);
	while (hashsoc_is_tethered()) /* until the host resets the CPU */
		(void)HASHSOC_CSR_UART_RXTX;
}

#else

static inline void hashsoc_tell_end(const char *failure, const struct hashsoc_crash *crash)
{
	(void)failure, (void)crash;
}

#endif

#endif
