/* Everyday calls, for either port. Each line has a name and a figure; the last has what the calls gave. */
#include <hashsoc/algorithms.h>
#include <hashsoc/cycles.h>
#include <stdio.h>

#define RUNS 4

/* The least of several runs, since the first fills the caches and any may meet a tick. */
#define TIME(name, prepare, call)                                       \
	do {                                                            \
		uint32_t least = UINT32_MAX;                            \
                                                                        \
		for (volatile int runs = RUNS; runs; runs--) {          \
			errors |= prepare;                              \
                                                                        \
			const uint32_t start = hashsoc_cycles();        \
			const int error = call;                         \
			const uint32_t cycles = hashsoc_cycles() - start; \
                                                                        \
			errors |= error;                                \
			least = cycles < least ? cycles : least;        \
		}                                                       \
		printf("%s: %u\n", name, (unsigned)least);              \
	} while (0)

/* Together, so that they share no cache line's place in either port. */
static struct {
	struct hashsoc_context context;
	uint8_t output[168];
	uint8_t message[64 * 1024];
} at __attribute__((aligned(32)));

static int errors;

static int begin(const struct hashsoc_algorithm *algorithm, size_t size)
{
	return hashsoc_init(&at.context, algorithm, HASHSOC_HW) | hashsoc_update(&at.context, at.message, size);
}

#ifdef __ZEPHYR__
#include <zephyr/kernel.h>

static volatile uint32_t turns;

static void count(void *unused1, void *unused2, void *unused3)
{
	for (;;)
		turns++;
}

K_THREAD_DEFINE(counter, 512, count, NULL, NULL, NULL, K_LOWEST_APPLICATION_THREAD_PRIO, 0, 0);

/* The counter's pace during a long call, against its pace while this thread sleeps on a timer. */
static void share_the_cpu(void)
{
	uint32_t start = hashsoc_cycles();

	k_msleep(10);

	const uint64_t free_cycles = hashsoc_cycles() - start, free_turns = turns;

	start = hashsoc_cycles();
	errors |= hashsoc_hash(&hashsoc_sha256, HASHSOC_HW, at.message, sizeof(at.message), at.output + 32);

	const uint32_t cycles = hashsoc_cycles() - start;

	printf("per mille: %u\n", (unsigned)(1000 * (turns - free_turns) * free_cycles / (free_turns * cycles)));
}
#endif

int main(void)
{
	struct hashsoc_context *const context = &at.context;

	TIME("`hashsoc_hash`, SHA-256 of 55 bytes", 0, hashsoc_hash(&hashsoc_sha256, HASHSOC_HW, at.message, 55, at.output));
	TIME("`hashsoc_init`", 0, hashsoc_init(context, &hashsoc_sha256, HASHSOC_HW));
	TIME("`hashsoc_update` of 55 bytes", begin(&hashsoc_sha256, 0), hashsoc_update(context, at.message, 55));
	TIME("`hashsoc_update` of 64 bytes", begin(&hashsoc_sha256, 64), hashsoc_update(context, at.message, 64));
	TIME("`hashsoc_update` of 1,000 bytes", begin(&hashsoc_sha256, 3), hashsoc_update(context, at.message + 3, 1000));
	TIME("`hashsoc_final`", begin(&hashsoc_sha256, 55), hashsoc_final(context, at.output));
	TIME("`hashsoc_squeeze` of 168 bytes", begin(&hashsoc_shake128, 34), hashsoc_squeeze(context, at.output, 168));
	TIME("`hashsoc_iterate`, 15 steps", begin(&hashsoc_sha256, 0),
	     hashsoc_iterate(context, at.message, 23, at.output, 32, 15));
#ifdef __ZEPHYR__
	share_the_cpu();
#endif
	printf("result: %d ", errors);
	for (int i = 0; i < 32; i++)
		printf("%02x", at.output[i]);
	printf("\n");
	return 0;
}
