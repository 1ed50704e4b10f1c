/* LiteX's watchdog. It interrupts when its time is up, and resets the SoC 10 ms later unless it is fed meanwhile. */
#ifndef HASHSOC_WATCHDOG_H
#define HASHSOC_WATCHDOG_H

#include <hashsoc/soc.h>
#include <zephyr/kernel.h>

#define WATCHDOG_FEED BIT(0)
#define WATCHDOG_ENABLE BIT(8)
#define WATCHDOG_RESET BIT(16)
#define WATCHDOG_MOST_MS (UINT32_MAX / (HASHSOC_CLOCK_HZ / MSEC_PER_SEC))

/* Whether the application has set it up. Until then it may be the boot loader's. */
extern bool hashsoc_watchdog_is_taken;

#ifdef HASHSOC_CSR_WATCHDOG0_CONTROL

static inline void watchdog_start(uint32_t milliseconds, bool resets)
{
	HASHSOC_CSR_WATCHDOG0_CYCLES = milliseconds * (HASHSOC_CLOCK_HZ / MSEC_PER_SEC);
	HASHSOC_CSR_WATCHDOG0_CONTROL = WATCHDOG_FEED | WATCHDOG_ENABLE | (resets ? WATCHDOG_RESET : 0);
}

static inline void watchdog_stop(void)
{
	HASHSOC_CSR_WATCHDOG0_CONTROL = 0;
}

#define WATCHDOG_WILL_RESET (HASHSOC_CSR_WATCHDOG0_CONTROL & WATCHDOG_RESET)
#else
#define WATCHDOG_WILL_RESET false
#endif

#endif
