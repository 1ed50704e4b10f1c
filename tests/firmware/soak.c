/*
 * Seeded random use of the whole API. On the SoC it runs in hardware, and natively in software. Both print a running
 * checksum of all output and the bytes around it, so their lines are equal only if every digest is.
 */
#include <hashsoc/algorithms.h>
#include <hashsoc/print.h>
#include <string.h>

#ifdef __riscv
#include <hashsoc/driver.h>
#define ENGINE HASHSOC_HW
#else
#define ENGINE HASHSOC_SW
#endif

#define DATA_BYTES 2048
#define SLOT_BYTES 80 /* any digest, at any offset */
#define MOST_JOBS 6
#define MOST_OUTPUT_BYTES 400
#define COUNT(array) (sizeof(array) / sizeof(*(array)))

struct memory {
	uint8_t data[DATA_BYTES];
	uint32_t output[MOST_JOBS * SLOT_BYTES / 4];
	struct hashsoc_job jobs[MOST_JOBS];
	struct hashsoc_segment segments[5];
	struct hashsoc_context contexts[2];
};

/* The test supplies these. */
extern const uint32_t soak_seed, soak_operations, soak_report_every;
extern const uintptr_t soak_stalling_memory;

static struct memory local[2], *memories[] = {&local[0], &local[1]};
static uint32_t random_state, checksum, algorithm_count;

static uint32_t below(uint32_t limit)
{
	random_state ^= random_state << 13;
	random_state ^= random_state >> 17;
	random_state ^= random_state << 5;
	return (uint32_t)((uint64_t)random_state * limit >> 32);
}

static struct memory *any_memory(void)
{
	return memories[below(4) == 0];
}

static const struct hashsoc_algorithm *any_algorithm(void)
{
	return hashsoc_algorithms[below(algorithm_count)];
}

static struct hashsoc_segment any_message(void)
{
	static const uint16_t limits[] = {2, 20, 80, 80, 210, 420};
	const uint8_t *data = any_memory()->data;
	const size_t size = below(limits[below(COUNT(limits))]);

	return (struct hashsoc_segment){data + below(DATA_BYTES - size), size};
}

static uint8_t *slot(struct memory *memory, size_t number)
{
	return (uint8_t *)memory->output + number * SLOT_BYTES + below(8);
}

static void require(int error)
{
	if (error)
		hashsoc_print("error %d\n", error);
}

static void fold(const struct memory *memory, size_t size)
{
	for (size_t word = 0; word < (size + 16) / 4 && word < COUNT(memory->output); word++)
		checksum = (checksum << 5 | checksum >> 27) * 0x9e3779b1u + memory->output[word];
}

/* Each operation returns the size of what it wrote to `out`. */

static size_t one_shot(struct memory *out, const struct hashsoc_algorithm *algorithm)
{
	const struct hashsoc_segment message = any_message();
	const size_t size = algorithm->extendable ? below(MOST_OUTPUT_BYTES) : algorithm->digest_bytes;

	if (algorithm->extendable)
		require(hashsoc_xof(algorithm, ENGINE, message.data, message.size, slot(out, 0), size));
	else
		require(hashsoc_hash(algorithm, ENGINE, message.data, message.size, slot(out, 0)));
	return size;
}

static size_t gather(struct memory *out, const struct hashsoc_algorithm *algorithm)
{
	struct hashsoc_segment *segments = any_memory()->segments;
	const size_t count = below(COUNT(out->segments) + 1);

	for (size_t i = 0; i < count; i++)
		segments[i] = any_message();
	require(hashsoc_hash_segments(algorithm, ENGINE, segments, count, slot(out, 0)));
	return algorithm->digest_bytes;
}

/* One step of one of four open hashes. */
static size_t part(struct memory *out, const struct hashsoc_algorithm *algorithm)
{
	struct hashsoc_context *contexts = any_memory()->contexts, *context = &contexts[below(2)];
	const struct hashsoc_segment message = any_message();

	if (!context->algorithm && algorithm->keyed)
		require(hashsoc_init_keyed(context, algorithm, ENGINE, out->data, message.size % 33, 1 + below(32)));
	else if (!context->algorithm)
		require(hashsoc_init(context, algorithm, ENGINE));
	require(hashsoc_update(context, message.data, message.size));
	if (below(3))
		return 0;
	if (!context->algorithm->extendable) {
		require(hashsoc_final(context, slot(out, 0)));
		return HASHSOC_MAX_DIGEST_BYTES;
	}
	for (int turn = 0; turn < 2; turn++) {
		const size_t size = below(MOST_OUTPUT_BYTES);

		require(hashsoc_squeeze(context, slot(out, 0), size));
		fold(out, size);
	}
	hashsoc_wipe(context, sizeof(*context));
	return 0;
}

static size_t fill_jobs(struct hashsoc_job *jobs, struct memory *out)
{
	const size_t count = 1 + below(MOST_JOBS);

	for (size_t i = 0; i < count; i++) {
		const bool reads_earlier_digests = i && below(4) == 0;
		const struct hashsoc_segment earlier = {out->output, i * SLOT_BYTES};
		const struct hashsoc_segment message = reads_earlier_digests ? earlier : any_message();
		const struct hashsoc_algorithm *algorithm = any_algorithm();

		require(hashsoc_job_init(&jobs[i], algorithm, message.data, message.size, slot(out, i)));
		if (reads_earlier_digests)
			hashsoc_job_fence(&jobs[i]);
	}
	return count;
}

static size_t batch(struct memory *out, const struct hashsoc_algorithm *algorithm)
{
	struct hashsoc_job *jobs = any_memory()->jobs;
	const size_t count = fill_jobs(jobs, out);

	(void)algorithm;
	require(hashsoc_batch(ENGINE, jobs, count, NULL));
	return count * SLOT_BYTES;
}

static size_t hmac(struct memory *out, const struct hashsoc_algorithm *algorithm)
{
	static struct hashsoc_hmac_key key;
	const struct hashsoc_segment secret = any_message(), message = any_message();

	if (algorithm->extendable || algorithm->digest_bytes > algorithm->block_bytes)
		return one_shot(out, algorithm);
	if (!key.outer.algorithm || below(8) == 0)
		require(hashsoc_hmac_prepare(&key, algorithm, ENGINE, secret.data, secret.size));
	require(hashsoc_hmac(&key, message.data, message.size, slot(out, 0)));
	return HASHSOC_MAX_DIGEST_BYTES;
}

/* Stops a batch at some point of its work. The next hash must be right. */
static size_t aborted(struct memory *out, const struct hashsoc_algorithm *algorithm)
{
	static struct memory scratch;
	struct hashsoc_job *jobs = any_memory()->jobs;
	const size_t count = fill_jobs(jobs, &scratch);
	const uint32_t delay = below(1u << below(8));

#ifdef __riscv
	hashsoc_barrier();
	HASHSOC_CSR_HASH_CHAIN_LENGTH = count;
	HASHSOC_CSR_HASH_CHAIN = (uintptr_t)jobs;
	for (uint32_t turn = 0; turn < delay; turn++)
		hashsoc_barrier();
	hashsoc_engine_abort();
#endif
	(void)count, (void)delay;
	return one_shot(out, algorithm);
}

int main(void)
{
	static size_t (*const operations[])(struct memory *, const struct hashsoc_algorithm *) = {
		one_shot, one_shot, one_shot, gather, gather, part, part, part, part, batch, hmac, aborted,
	};

#ifdef __riscv
	memories[1] = memset((void *)soak_stalling_memory, 0, sizeof(struct memory));
#endif
	random_state = soak_seed;
	while (hashsoc_algorithms[algorithm_count])
		algorithm_count++;
	for (size_t i = 0; i < 2 * DATA_BYTES; i++)
		memories[i % 2]->data[i / 2] = (uint8_t)below(256);
	for (uint32_t done = 1; done <= soak_operations; done++) {
		struct memory *out = any_memory();
		const struct hashsoc_algorithm *algorithm = any_algorithm();
		const uint32_t operation = below(COUNT(operations));

		out->data[below(DATA_BYTES)]++;
		fold(out, operations[operation](out, algorithm));
		if (done % soak_report_every == 0)
			hashsoc_print("%u %08x\n", (unsigned)done, (unsigned)checksum);
	}
	return 0;
}
