/* For GDB to stop in. A line of its input says how it ends. */
#include <assert.h>
#include <hashsoc/interrupts.h>
#include <stdio.h>
#include <string.h>

static volatile int total = 100, ticks, waiting = 1;

static int twice(int value)
{
	const int doubled = 2 * value;

	return doubled;
}

static void tick(void)
{
	HASHSOC_CSR_TIMER0_EV_PENDING = 1;
	ticks++;
}

static int recurse(int depth)
{
	return depth < 0 ? 0 : recurse(depth + 1) + 1;
}

int main(void)
{
	char line[16];

	for (int i = 1; i <= 2; i++)
		total += twice(i);
	HASHSOC_CSR_TIMER0_LOAD = 1000;
	HASHSOC_CSR_TIMER0_EN = 1;
	HASHSOC_CSR_TIMER0_EV_PENDING = 1;
	HASHSOC_CSR_TIMER0_EV_ENABLE = 1;
	hashsoc_on_interrupt(HASHSOC_TIMER0_IRQ, tick);
	while (!ticks) {
	}
	fgets(line, sizeof line, stdin);
	printf("total %d, %s", total, line);
	while (line[0] == 'w' && waiting) {
	}
	assert(line[0] != 'a');
	if (line[0] == 't')
		return *(volatile int *)(line + total % 2 + 1);
	return line[0] == 'r' ? recurse(0) : 3;
}
