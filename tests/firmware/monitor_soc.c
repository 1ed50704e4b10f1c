/* The monitor on the simulated SoC, with the means to drive the engine's registers directly. */
#include <hashsoc/driver.h>

#include "monitor.h"

static uint64_t heap[512 * 1024 / 8] __attribute__((section(".noinit")));
static size_t used;

void *monitor_allocate(size_t size)
{
	size_t words = (size + 7) / 8;

	return used + words > sizeof(heap) / 8 ? NULL : &heap[(used += words) - words];
}

void monitor_free_all(void)
{
	used = 0;
}

static uint32_t peek(volatile uint32_t *address)
{
	return *address;
}

static void poke(volatile uint32_t *address, uint32_t value)
{
	*address = value;
}

#define MAX_DELAY 512

/*
 * Starts the engine with one store and, `delay` cycles later, makes another. It runs twice, so that the delay comes
 * from a warm cache. Returns the cycles from the second store until the engine is idle.
 */
static uint32_t interfere(volatile uint32_t *start, uint32_t start_value, uint32_t delay, volatile uint32_t *other,
			  uint32_t other_value)
{
	uint32_t since = 0;

	for (volatile int pass = 0; pass < 2; pass++) {
		__asm__ volatile("la t0, 1f\n sub t0, t0, %2\n sw %1, 0(%0)\n jr t0\n"
				 ".rept %5\n nop\n .endr\n 1: sw %4, 0(%3)"
				 :
				 : "r"(start), "r"(start_value), "r"(4 * delay), "r"(other), "r"(other_value),
				   "i"(MAX_DELAY)
				 : "t0", "memory");
		since = hashsoc_cycles();
		hashsoc_engine_poll();
	}
	return hashsoc_cycles() - since;
}

const struct monitor_function monitor_target_functions[] = {
	FUNCTION(peek), FUNCTION(poke), FUNCTION(interfere), FUNCTION(hashsoc_engine_poll),
	FUNCTION(hashsoc_invalidate_data_cache), FUNCTION(hashsoc_port_claim), FUNCTION(hashsoc_port_release),
	{NULL, NULL},
};
