/*
 * The batching beneath LMS and SLH-DSA: a queue of hashes, which the engine works through while the CPU adds more.
 *
 * Every hash is of what a context has absorbed, a label that tells it from all others, and values. The results are those
 * of doing the hashes one after another, so one may read or overwrite what another has used. The CPU may look at a
 * result only after hashsoc_await(), and must await the end before any other call of the library.
 *
 * After an error nothing more runs, and each hashsoc_await() returns it.
 */
#ifndef HASHSOC_QUEUE_H
#define HASHSOC_QUEUE_H

#include "../api/engines.h"

#define MOST_VALUE_BYTES 32
#define SIDE_BY_SIDE 12 /* so many independent chains or trees keep two, three or four lanes equally busy */
#define ROOM_BYTES (3 * SIDE_BY_SIDE * MOST_VALUE_BYTES)
#define LIST_JOBS (2 * SIDE_BY_SIDE + 6)

#define ALWAYS_INLINED static inline __attribute__((always_inline))
#define OUT_OF_LINE static __attribute__((noinline))

/* Each is NULL in a build that lacks it. */
extern const struct hashsoc_algorithm hashsoc_sha256 __attribute__((weak)), hashsoc_sha512 __attribute__((weak)),
	hashsoc_shake256 __attribute__((weak));

static inline int check_hash(const struct hashsoc_algorithm *algorithm, enum hashsoc_engine engine)
{
	return algorithm ? check_engine(algorithm, engine) : -ENOTSUP;
}

/* A label that is shorter than this lies at its end. */
struct label {
	uint32_t words[4];
};

/* The word whose bytes in memory are those of `number`, highest first. */
static inline uint32_t big_endian(uint32_t number)
{
	return number << 24 | (number & 0xff00) << 8 | (number >> 8 & 0xff00) | number >> 24;
}

/* All that the hashes of one kind have in common. */
struct hash_kind {
	struct hashsoc_job job;
};

static inline struct hash_kind hash_kind(const struct hashsoc_context *start, size_t label_bytes, size_t value_bytes)
{
	return (struct hash_kind){iteration_job(start, NULL, label_bytes, NULL, NULL, value_bytes, 0)};
}

struct job_list {
	struct hashsoc_job jobs[LIST_JOBS];
	struct label labels[LIST_JOBS];
};

struct queue {
	enum hashsoc_engine engine;
	int error;
	size_t work_of_a_job, running_jobs;
	struct job_list *filling;
	size_t count, limit; /* of its jobs */
	struct hashsoc_job copy;

	/* The hash of many values that is under way: `start`, then the bytes from `first` to `end`. */
	const struct hashsoc_context *start;
	uint8_t *first, *end;

	struct job_list lists[2];
	struct hashsoc_context earlier_values;
	struct label label;
	uint8_t values[ROOM_BYTES]; /* free for any use between two such hashes */
};

/* `chain` is the kind that has the most steps, and a chain has up to 2^lg_w - 1. */
void hashsoc_open_queue(struct queue *queue, enum hashsoc_engine engine, const struct hash_kind *chain, unsigned lg_w);

/* Hands the engine what has been queued. It does so by itself when a list is full. */
void hashsoc_submit_jobs(struct queue *queue);

/* Waits until all that was queued is done, and lets the CPU see `size` bytes of it. */
int hashsoc_await(struct queue *queue, const void *result, size_t size);

/* The index of a free job in the list that is being filled. */
ALWAYS_INLINED size_t take_job(struct queue *queue)
{
	if (!hashsoc_likely(queue->count < queue->limit))
		hashsoc_submit_jobs(queue);
	return queue->count++;
}

/* `steps` times, hashes the label and a value to the next value. The label's last byte counts up. */
ALWAYS_INLINED void queue_steps(struct queue *queue, const struct hash_kind *kind, struct label label, const void *value,
				size_t steps, void *output)
{
	const size_t index = take_job(queue);
	struct job_list *const list = queue->filling;
	struct hashsoc_job job = kind->job;

	job.source = (const uint8_t *)&list->labels[index + 1] - job.length;
	job.operand = value;
	job.steps = steps;
	job.output = output;
	list->jobs[index] = job;
	list->labels[index] = label;
}

/* Copies one value, in its turn. */
ALWAYS_INLINED void queue_copy(struct queue *queue, const void *value, void *output)
{
	const size_t index = take_job(queue);
	struct hashsoc_job job = queue->copy;

	job.operand = value;
	job.output = output;
	queue->filling->jobs[index] = job;
}

/*
 * A hash of any number of values: hashsoc_begin_values(); then, as often as needed, room_for_values(), hashes that fill
 * that room, and keep_values(); then hashsoc_hash_values().
 */
void hashsoc_begin_values(struct queue *queue, const struct hash_kind *kind, const struct label *label);
void hashsoc_absorb_values(struct queue *queue);
void hashsoc_hash_values(struct queue *queue, void *output);

/* Up to ROOM_BYTES. */
static inline uint8_t *room_for_values(struct queue *queue, size_t size)
{
	if (!hashsoc_likely(size <= (size_t)(queue->values + ROOM_BYTES - queue->end)))
		hashsoc_absorb_values(queue);
	return queue->end;
}

/* The first `size` bytes of the room are values. */
static inline void keep_values(struct queue *queue, size_t size)
{
	queue->end += size;
}

static inline size_t side_by_side(size_t left)
{
	return left < SIDE_BY_SIDE ? left : SIDE_BY_SIDE;
}

#endif
