/*
 * Seeded random use of the whole API. On the SoC it runs in hardware, and natively in software. Both print a running
 * checksum of all output and the bytes around it, so their lines are equal only if every digest is.
 */
#include <hashsoc/algorithms.h>
#include <hashsoc/print.h>
#include <string.h>

#ifdef __riscv
#include <hashsoc/cpu.h>
#include <hashsoc/driver.h>
#define ENGINE HASHSOC_HW
#else
#define ENGINE HASHSOC_SW
#define hashsoc_barrier() __asm__ volatile("" : : : "memory")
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
	struct hashsoc_context contexts[2], starts[MOST_JOBS], spare;
	struct hashsoc_hmac_key key;
};

/* The test supplies these. */
extern const uint32_t soak_seed, soak_operations, soak_report_every;
extern const uintptr_t soak_stalling_memory;
extern const uint8_t *const soak_flash; /* DATA_BYTES that never change, or NULL */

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
	const uint8_t *data = soak_flash && below(6) == 0 ? soak_flash : any_memory()->data;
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

static bool has_hmac(const struct hashsoc_algorithm *algorithm)
{
	return !algorithm->extendable && algorithm->digest_bytes <= algorithm->block_bytes;
}

/* The CPU moves a context away and back, with the place overwritten meanwhile, so a stale cache line would show. */
static void move_about(struct hashsoc_context *context)
{
	struct hashsoc_context *spare = &any_memory()->spare;

	if (below(4) == 0) {
		*spare = *context;
		if (below(2))
			memset(context, (int)below(256), sizeof(*context));
		hashsoc_barrier();
		*context = *spare;
	}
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
	if (below(3)) {
		require(hashsoc_update(context, message.data, message.size));
	} else {
		require(hashsoc_update_copy(context, message.data, message.size, slot(out, 0)));
		fold(out, message.size);
	}
	move_about(context);
	if (below(3))
		return 0;
	if (!context->algorithm->extendable) {
		require(hashsoc_final(context, slot(out, 0)));
		return HASHSOC_MAX_DIGEST_BYTES;
	}
	for (int turn = 0; turn < 3; turn++) {
		const size_t size = below(MOST_OUTPUT_BYTES >> 2 * turn);

		require(hashsoc_squeeze(context, slot(out, 0), size));
		fold(out, size);
		move_about(context);
	}
	hashsoc_wipe(context, sizeof(*context));
	return 0;
}

static const struct hashsoc_context *any_start(const struct hashsoc_algorithm *algorithm, size_t number)
{
	struct hashsoc_context *start = &any_memory()->starts[number];
	const struct hashsoc_segment message = any_message();

	require(hashsoc_init(start, algorithm, ENGINE));
	require(hashsoc_update(start, message.data, below(2) ? message.size : 0));
	return start;
}

/* The key of one of the memories, which is prepared anew now and then. NULL if it has never been. */
static const struct hashsoc_hmac_key *any_key(const struct hashsoc_algorithm *algorithm)
{
	struct hashsoc_hmac_key *key = &any_memory()->key;
	const struct hashsoc_segment secret = any_message();

	if (algorithm && has_hmac(algorithm) && (!key->outer.algorithm || below(8) == 0))
		require(hashsoc_hmac_prepare(key, algorithm, ENGINE, secret.data, secret.size));
	return key->outer.algorithm ? key : NULL;
}

/* Any kind of job. It may read the outputs of earlier jobs, and what later ones will overwrite. */
static int fill_job(struct hashsoc_job *job, struct memory *out, size_t number)
{
	const struct hashsoc_algorithm *algorithm = any_algorithm();
	const struct hashsoc_hmac_key *key = any_key(NULL);
	const struct hashsoc_segment of_outputs = {slot(out, below(MOST_JOBS)), 64};
	const struct hashsoc_segment message = below(4) ? any_message() : of_outputs;
	const uint8_t *input = slot(out, below(MOST_JOBS));
	uint8_t *output = slot(out, number);
	const size_t size = 1 + below(algorithm->digest_bytes), steps = below(5), kind = below(7);

	if (kind == 0 && key)
		return hashsoc_job_hmac(job, key, message.data, message.size, output);
	if (kind == 1 && algorithm->extendable)
		return hashsoc_job_xof(job, algorithm, message.data, message.size, output, size + 8);
	if (kind == 2)
		return hashsoc_job_continue(job, any_start(algorithm, number), message.data, message.size, output,
					    size);
	if (kind >= 3 && kind <= 5)
		return hashsoc_job_iterate(job, any_start(algorithm, number), message.data, message.size, input, output,
					   size, steps);
	return hashsoc_job_init(job, algorithm, message.data, message.size, output);
}

static size_t fill_jobs(struct hashsoc_job *jobs, struct memory *out)
{
	const size_t count = 1 + below(MOST_JOBS);

	for (size_t i = 0; i < count; i++)
		require(fill_job(&jobs[i], out, i));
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

/* Jobs copy a context, or a key's two, over an older one, and the next job goes on with the copy. */
static size_t dependent_context(struct memory *out, const struct hashsoc_algorithm *algorithm)
{
	static struct hashsoc_job jobs[sizeof(struct hashsoc_hmac_key) / 28 + 3];
	static struct hashsoc_hmac_key copy;
	const struct hashsoc_hmac_key *key = below(2) ? any_key(algorithm) : NULL;
	const struct hashsoc_context *start = any_start(algorithm, 0);
	const uint8_t *original = key ? (const void *)key : start;
	const size_t size = key ? sizeof(*key) : sizeof(*start);
	const struct hashsoc_algorithm *other = any_algorithm();
	const struct hashsoc_segment slow = any_message(), message = any_message();
	struct hashsoc_job *job = jobs;

	if (key)
		require(hashsoc_hmac_prepare(&copy, key->outer.algorithm, ENGINE, "older", 5));
	else
		require(hashsoc_init(&copy.inner, algorithm, ENGINE));
	for (size_t done = 0; done < size; done += 28) {
		if (size - done <= 28)
			require(hashsoc_job_init(job++, other, slow.data, slow.size, slot(out, 1)));
		require(hashsoc_job_iterate(job++, start, NULL, 0, original + done, (uint8_t *)&copy + done,
					    size - done < 28 ? size - done : 28, 0));
	}
	if (key)
		require(hashsoc_job_hmac(job++, &copy, message.data, message.size, slot(out, 0)));
	else
		require(hashsoc_job_continue(job++, &copy.inner, message.data, message.size, slot(out, 0), 28));
	require(hashsoc_batch(ENGINE, jobs, (size_t)(job - jobs), NULL));
	return 2 * SLOT_BYTES;
}

static size_t hmac(struct memory *out, const struct hashsoc_algorithm *algorithm)
{
	const struct hashsoc_hmac_key *key = any_key(algorithm);
	const struct hashsoc_segment message = any_message();
	struct hashsoc_context *context = &any_memory()->starts[0];

	if (!key)
		return one_shot(out, algorithm);
	if (below(3)) {
		require(hashsoc_hmac(key, message.data, message.size, slot(out, 0)));
	} else {
		require(hashsoc_hmac_init(context, key));
		require(hashsoc_update(context, message.data, message.size));
		move_about(context);
		require(hashsoc_hmac_final(context, key, slot(out, 0)));
	}
	return HASHSOC_MAX_DIGEST_BYTES;
}

static size_t iterate(struct memory *out, const struct hashsoc_algorithm *algorithm)
{
	const struct hashsoc_context *start = any_start(algorithm, 0);
	const struct hashsoc_segment prefix = any_message();
	const size_t size = 1 + below(algorithm->digest_bytes), steps = below(6);

	require(hashsoc_iterate(start, prefix.data, prefix.size, slot(out, 0), size, steps));
	return size;
}

static size_t derive(struct memory *out, const struct hashsoc_algorithm *algorithm)
{
	const struct hashsoc_segment secret = any_message(), salt = any_message(), info = any_message();
	const size_t size = below(100), iterations = below(5);

	if (!has_hmac(algorithm))
		return iterate(out, algorithm);
	if (iterations)
		require(hashsoc_pbkdf2(algorithm, ENGINE, secret.data, secret.size, salt.data, salt.size, iterations,
				       slot(out, 0), size));
	else
		require(hashsoc_hkdf(algorithm, ENGINE, secret.data, secret.size, salt.data, salt.size, info.data,
				     info.size, slot(out, 0), size));
	return size;
}

#ifdef __riscv
static void abort_after(uint32_t turns)
{
	for (; turns; turns--)
		hashsoc_barrier();
	hashsoc_engine_abort();
}
#endif

/* Stops an update at some point of its work. The context must then have taken all of the blocks, or none. */
static size_t aborted_update(struct memory *out, const struct hashsoc_algorithm *algorithm)
{
	struct hashsoc_context *context = &any_memory()->starts[0];
	const size_t size = algorithm->stride, delay = below(1u << below(9));
	bool is_done = false;

	require(hashsoc_init(context, algorithm, ENGINE));
	require(hashsoc_update(context, out->data, size + 1));
#ifdef __riscv
	const struct hashsoc_job job = {
		.control = algorithm->control | HASHSOC_JOB_ABSORB, .source = out->data, .length = size - 1,
		.state = &context->count,
	};

	hashsoc_engine_start(&job, HASHSOC_JOB_ABSORB);
	abort_after(delay);
	hashsoc_invalidate_data_cache();
	if ((is_done = HASHSOC_CSR_HASH_COMPLETED)) {
		context->count += size;
		context->position = 0;
	}
#endif
	(void)delay;
	require(hashsoc_update(context, out->data, is_done ? 0 : size - 1));
	require(hashsoc_update(context, out->data, 1));
	require(hashsoc_final(context, slot(out, 0)));
	return algorithm->digest_bytes;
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
	abort_after(delay);
#endif
	(void)count, (void)delay;
	return one_shot(out, algorithm);
}

int main(void)
{
	static size_t (*const operations[])(struct memory *, const struct hashsoc_algorithm *) = {
		one_shot, one_shot, gather, part, part, part, part, batch, hmac, iterate, derive,
		aborted, aborted_update, batch, dependent_context,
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
