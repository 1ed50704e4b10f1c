/* The application's side of a trial. mcuboot.c begins it. */
#include "slots.h"
#include "watchdog.h"

#include <hashsoc/trial.h>

/* If the idle slot has been tried too, it is the older. So it has been started no more, and its mark does no harm. */
static int keep(off_t slot)
{
	return has_mark(slot, TRIED) && !has_mark(slot, KEPT) ? set_mark(slot, KEPT) : 0;
}

int hashsoc_keep_image(void)
{
	const int error = keep(SLOT_0) ?: keep(SLOT_1);
	const unsigned key = irq_lock();

	if (!error && !(IS_ENABLED(CONFIG_BOARD_HASHSOC_WATCHDOG) && hashsoc_watchdog_is_taken))
		watchdog_stop();
	irq_unlock(key);
	return error;
}

#if CONFIG_BOARD_HASHSOC_KEEP_AFTER_MS

static void keep_by_itself(void *unused1, void *unused2, void *unused3)
{
	/* It has been given the CPU, so nothing hangs. A busy thread must not hold it up in the middle of a write. */
	k_thread_priority_set(k_current_get(), K_HIGHEST_APPLICATION_THREAD_PRIO);
	(void)hashsoc_keep_image();
}

K_THREAD_DEFINE(hashsoc_trial, 1024, keep_by_itself, NULL, NULL, NULL, K_LOWEST_APPLICATION_THREAD_PRIO, 0,
		CONFIG_BOARD_HASHSOC_KEEP_AFTER_MS);

#endif
