/* The everyday tasks that `hash bench` cannot do. Each gets a line: cycles and an output, on one engine and the other. */
#include <assert.h>
#include <hashsoc/algorithms.h>
#include <hashsoc/cycles.h>
#include <stdio.h>

#define CACHE_BYTES 4096
#define LOOP_BYTES 2048
#define PLACES 16

/* The second run counts, so the caches are warm. */
#define TIME(cycles, call)                                   \
	for (volatile int runs = 2; runs; runs--) {          \
		const uint32_t start = hashsoc_cycles();     \
		const int error = call;                      \
                                                             \
		cycles = (long)(hashsoc_cycles() - start);   \
		assert(!error);                              \
	}

static _Alignas(8) uint8_t message[64], output[32];

static long prepare_a_key(enum hashsoc_engine engine)
{
	struct hashsoc_hmac_key key;
	long cycles = 0;

	TIME(cycles, hashsoc_hmac_prepare(&key, &hashsoc_sha256, engine, message, 32));
	hashsoc_hmac(&key, message, sizeof(message), output);
	return cycles;
}

/* The slope from 1 to 101 iterations. */
static long iterate_pbkdf2(enum hashsoc_engine engine)
{
	long one = 0, many = 0;

	TIME(one, hashsoc_pbkdf2(&hashsoc_sha256, engine, message, 32, message, 16, 1, output, sizeof(output)));
	TIME(many, hashsoc_pbkdf2(&hashsoc_sha256, engine, message, 32, message, 16, 101, output, sizeof(output)));
	return (many - one + 50) / 100;
}

/* Reads a word of each cache line. */
static __attribute__((noinline)) long time_a_loop(const volatile uint32_t *data)
{
	const uint32_t start = hashsoc_cycles();

	for (const volatile uint32_t *const end = data + LOOP_BYTES / 4; data != end; data += 8)
		(void)*data;
	return (long)(hashsoc_cycles() - start);
}

/* What the caller loses depends on where its data lies in the direct-mapped cache, so this is a mean over all places. */
static long disturb_a_loop(enum hashsoc_engine engine)
{
	static uint32_t data[(CACHE_BYTES + LOOP_BYTES) / 4];
	struct hashsoc_context context;
	long added = 0;

	hashsoc_init(&context, &hashsoc_sha256, engine);
	for (int place = 0; place < PLACES; place++) {
		const uint32_t *const own = data + place * CACHE_BYTES / 4 / PLACES;

		time_a_loop(own);
		added -= time_a_loop(own);
		hashsoc_update(&context, message, sizeof(message));
		added += time_a_loop(own);
	}
	hashsoc_final(&context, output);
	return (added + PLACES / 2) / PLACES;
}

int main(void)
{
	static long (*const tasks[])(enum hashsoc_engine) = {prepare_a_key, iterate_pbkdf2, disturb_a_loop};

	for (size_t i = 0; i < sizeof(message); i++)
		message[i] = (uint8_t)i;
	for (size_t task = 0; task < sizeof(tasks) / sizeof(*tasks); task++) {
		for (enum hashsoc_engine engine = HASHSOC_HW; engine <= HASHSOC_SW; engine++) {
			hashsoc_wipe(output, sizeof(output));
			printf(" %ld ", tasks[task](engine));
			for (size_t i = 0; i < sizeof(output); i++)
				printf("%02x", output[i]);
		}
		printf("\n");
	}
	return 0;
}
