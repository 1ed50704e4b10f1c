#include "harness.h"

#include <zephyr/kernel.h>

static volatile uint32_t turns;

static void count(void *unused1, void *unused2, void *unused3)
{
	for (;;)
		turns++;
}

K_THREAD_DEFINE(counter, 512, count, NULL, NULL, NULL, K_LOWEST_APPLICATION_THREAD_PRIO, 0, 0);

/* The counter's pace during a long call, in thousandths of its pace while this thread sleeps on a timer. */
TASK(share)
{
	const uint64_t free_cycles = TIME(k_msleep(10)), free_turns = turns;
	const uint32_t cycles = TIME(hashsoc_hash(call.algorithm, call.engine, IN(0), call.out));

	return 1000 * (turns - free_turns) * free_cycles / (free_turns * cycles);
}
