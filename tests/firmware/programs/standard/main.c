/* Standard C and common POSIX, which must link and work. */
#include <assert.h>
#include <errno.h>
#include <hashsoc/cycles.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

void try_cpp(void);

char log_lines[16384] __attribute__((section(".noinit.log")));
char table[4096] __attribute__((section("entries"))) = {1};
char zeros[4096] __attribute__((section(".zeros,\"aw\",@nobits #")));
const char constants[4096] __attribute__((section(".constants"))) = {2};
extern char __start_entries[], __stop_entries[];

static __attribute__((section(".fast"), noinline)) int in_own_section(void)
{
	return *(volatile const char *)constants;
}

static void sections(void)
{
	log_lines[0] = log_lines[sizeof log_lines - 1] = 3;

	char *volatile block = malloc(30000);

	memset(block, 0xff, 30000);
	assert(log_lines[0] == 3 && log_lines[sizeof log_lines - 1] == 3 && table[0] == 1 && in_own_section() == 2);
	assert(!*(volatile char *)zeros && __stop_entries - __start_entries == sizeof table);
	free(block);
}

static void heap(void)
{
	char *volatile grown = NULL;

	for (size_t size = 1; size < 100; size += 3) {
		char *volatile blocks[] = {malloc(size), calloc(size, 1), strdup("a"), grown = realloc(grown, 9 * size)};

		for (int i = 0; i < 4; i++)
			assert(blocks[i] && (uintptr_t)blocks[i] % 16 == 0);
		for (size_t i = 0; i < size; i++)
			assert(blocks[1][i] == 0);
		memset(blocks[1], 0xff, size);
		free(blocks[size % 2]);
	}
}

#define TRY_ATOMICS(type) \
	do { \
		static _Atomic type value = 5; \
		static type plain = 1; \
		type expected = 0; \
		assert(atomic_fetch_add(&value, 2) == 5 && (value -= 1) == 6 && (value ^= 3) == 5 && (value *= 2) == 10); \
		assert(!atomic_compare_exchange_strong(&value, &expected, 1) && expected == 10); \
		assert(atomic_exchange(&value, 12) == 10 && (value &= 5) == 4 && (value |= 1) == 5); \
		assert(__sync_add_and_fetch(&plain, 2) == 3 && __sync_val_compare_and_swap(&plain, 3, 4) == 3); \
		assert(__sync_bool_compare_and_swap(&plain, 4, 6) && __sync_lock_test_and_set(&plain, 7) == 6); \
	} while (0)

static void atomics(void)
{
	static _Atomic struct three { int words[3]; } large;
	static atomic_flag flag = ATOMIC_FLAG_INIT;
	uint32_t status;

	TRY_ATOMICS(uint8_t);
	TRY_ATOMICS(uint16_t);
	TRY_ATOMICS(uint32_t);
	TRY_ATOMICS(uint64_t);
	large = (struct three){{1, 2, 3}};
	assert(atomic_exchange(&large, ((struct three){{4, 5, 6}})).words[2] == 3 && atomic_load(&large).words[0] == 4);
	assert(!atomic_flag_test_and_set(&flag) && atomic_flag_test_and_set(&flag));
	__asm__ volatile("csrr %0, mstatus" : "=r"(status));
	assert(status & 8); /* interrupts are on again */
}

static void clocks(void)
{
	struct timeval before, after;
	struct timespec later;
	const uint32_t start = hashsoc_cycles();

	assert(!gettimeofday(&before, NULL) && !usleep(1000) && !nanosleep(&(struct timespec){0, 1000000}, NULL));
	assert(!gettimeofday(&after, NULL) && !clock_gettime(CLOCK_MONOTONIC, &later) && !sleep(0));
	assert((hashsoc_cycles() - start) / (HASHSOC_CLOCK_HZ / 1000) == 2 && (after.tv_usec - before.tv_usec) / 1000 == 2);
	assert(later.tv_nsec / 1000 >= after.tv_usec && time(NULL) == -1);
}

static jmp_buf back;

static void on_signal(int number)
{
	longjmp(back, number);
}

int main(void)
{
	volatile double two = 2;
	char line[4];

	sections();
	heap();
	atomics();
	clocks();
	signal(SIGABRT, on_signal);
	if (!setjmp(back))
		abort();
	assert(fabs(sqrt(two) - 1.41421356) < 1e-8);
	assert(!fopen("file", "r") && errno == ENOENT && remove("file") && rename("a", "b") && !getenv("HOME"));
	assert(write(7, "", 1) == -1 && errno == EBADF);
	assert(read(STDIN_FILENO, line, 1) == 1 && write(STDOUT_FILENO, line, 1) == 1);
	try_cpp();
}
