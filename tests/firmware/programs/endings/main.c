/* Ends in the way that a line of its input names. */
#include <assert.h>
#include <hashsoc/algorithms.h>
#include <hashsoc/cycles.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static volatile uintptr_t odd = 0x40000001, nowhere = 0;
static void *volatile heap;

/* Each page is written to, so that a frame which is not refused would spoil the heap, the data and the code. */
static int use_stack(size_t size)
{
	uint8_t buffer[size], digest[32];

	for (size_t i = 0; i < size; i += 4096)
		buffer[i] = 1;
	return hashsoc_hash(&hashsoc_sha256, HASHSOC_HW, buffer, 64, digest);
}

static __attribute__((noinline)) int larger_than_ram(void)
{
	volatile uint8_t buffer[2 << 20];

	buffer[0] = 1;
	return buffer[0];
}

static __attribute__((noinline)) int recurse(volatile int depth)
{
	volatile uint8_t frame[500];

	frame[0] = 1;
	return depth < 0 ? 0 : recurse(depth + 1) + frame[0];
}

/* The stores follow the step at once, and aim at the trap's handler. */
static __attribute__((noinline)) int step_onto_the_code(void)
{
	__asm__ volatile("csrr t0, mtvec\n addi sp, t0, 0\n sw zero, 0(sp)\n sw zero, 4(sp)\n sw zero, 8(sp)\n1: j 1b"
			 : : : "t0", "memory");
	return 0;
}

static __attribute__((noinline)) int load(uintptr_t address)
{
	return *(volatile int *)address; /* the bad load */
}

static __attribute__((noinline, optimize("stack-protector-all"))) int smash(void)
{
	volatile char buffer[8];

	for (volatile int i = 0; i < 12; i++)
		buffer[i] = 1;
	return buffer[0];
}

static __attribute__((noinline)) int call_nowhere(void)
{
	return ((int (*)(void))nowhere)() + 1;
}

static inline void give_up(void)
{
	abort();
}

static int compare(const void *left, const void *right)
{
	give_up();
	return 0;
}

/* The callers lie beyond a frame whose size only its frame pointer tells, and beyond the C library. */
static __attribute__((noinline)) int sort(size_t count)
{
	int numbers[count];

	qsort(numbers, count, sizeof(int), compare);
	return numbers[0];
}

static volatile uint32_t was_reset __attribute__((section(".kept"))); /* loaded, but not restored */

static void reset_later(void)
{
	usleep(2000);
	was_reset = 1;
	for (;;)
		HASHSOC_CSR_CTRL_RESET = 1;
}

int main(void)
{
	char line[32];

	if (was_reset)
		return hashsoc_cycles() > 50000;
	fgets(line, sizeof line, stdin);
	printf("%s", line);
#define IS(word) (strcmp(line, word "\n") == 0)
	assert(!IS("assert"));
	if (IS("exit"))
		exit(-2);
	if (IS("illegal"))
		__asm__ volatile("unimp");
	if (IS("masked silence"))
		__asm__ volatile("csrci mstatus, 8\n j .");
	if (IS("silence"))
		__asm__ volatile("j .");
	if (IS("large heap"))
		return !(heap = malloc(900 * 1024));
	if (IS("large stack"))
		return use_stack(900 * 1024);
	if (IS("both large"))
		return !(heap = malloc(600 * 1024)) || use_stack(600 * 1024);
	if (IS("larger than RAM"))
		return larger_than_ram() + 1;
	if (IS("recursion"))
		return recurse(0);
	if (IS("onto the code"))
		return step_onto_the_code();
	if (IS("odd address"))
		return load(odd);
	if (IS("masked recursion")) {
		__asm__ volatile("csrci mstatus, 8");
		return recurse(0);
	}
	if (IS("store to flash"))
		return *(volatile int *)0x20000000 = 1, *(volatile int *)0x20000000;
	if (IS("null call"))
		return call_nowhere() + 1;
	if (IS("deep"))
		return sort(5000 + nowhere) + 1;
	if (IS("signal"))
		raise(SIGTERM);
	if (IS("smash"))
		return smash() + 1;
	if (IS("reset"))
		reset_later();
	if (IS("null"))
		return load(nowhere) + 1;
	return atoi(line);
}
