/*
 * The batching beneath LMS and SLH-DSA: a queue of hashes, which the engine works through while the CPU adds more.
 *
 * Every hash is of what a context has absorbed, a label that tells it from all others, and values. The results are
 * those of doing the hashes one after another, so one may read or overwrite what another has used. The CPU may look at
 * a result only after hashsoc_await(), and must await the end before any other call of the library.
 *
 * After an error nothing more runs, and each hashsoc_await() returns it.
 */
#ifndef HASHSOC_QUEUE_H
#define HASHSOC_QUEUE_H

#include "../api/engines.h"

#define MOST_VALUE_BYTES 32
#define LIST_JOBS 32

#define ALWAYS_INLINED static inline __attribute__((always_inline))
#define OUT_OF_LINE static __attribute__((noinline))

/* Each is NULL in a build that lacks it. */
extern const struct hashsoc_algorithm hashsoc_sha256 __attribute__((weak)), hashsoc_sha512 __attribute__((weak)),
	hashsoc_shake256 __attribute__((weak));

static inline int check_hash(const struct hashsoc_algorithm *algorithm, enum hashsoc_engine engine)
{
	return algorithm ? check_engine(algorithm, engine) : -ENOTSUP;
}

static inline unsigned least(unsigned one, unsigned other)
{
	return one < other ? one : other;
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
	const struct hashsoc_context *start;
	size_t label_bytes, value_bytes;
};

struct job_list {
	struct hashsoc_job jobs[LIST_JOBS];
	struct label labels[LIST_JOBS];
	unsigned plan; /* see is_planned() */
};

/* Software has run a list before the next is filled, and needs the second one's stack for itself. */
size_t hashsoc_lists_for(enum hashsoc_engine engine);

struct queue {
	enum hashsoc_engine engine;
	int error;
	size_t work_of_a_job, running_jobs;
	unsigned lists_until_marked; /* how many must be submitted before all up to the mark is done */
	struct job_list *filling, *running;
	struct hashsoc_job *next_job, *limit; /* in the first of those */
	struct label *next_label;
	unsigned plan_before; /* of that list, when it last ran */
	struct hash_kind copy; /* one value, with no label */
};

/* `chain` is the kind that has the most steps: up to 2^lg_w - 1. */
void hashsoc_open_queue(struct queue *queue, enum hashsoc_engine engine, struct job_list *lists,
			const struct hash_kind *chain, unsigned lg_w);

/* Hands the engine what has been queued. It does so by itself when a list is full. */
void hashsoc_submit_jobs(struct queue *queue);

/* Waits until all that was queued is done, and lets the CPU see `size` bytes of it. */
int hashsoc_await(struct queue *queue, const void *result, size_t size);

/* Awaits a value that is aligned to 4. -EBADMSG if it is not the expected one. */
int hashsoc_check_value(struct queue *queue, const void *value, const void *expected);

/* The CPU will want a result of what has been queued so far. */
static inline void mark_queue(struct queue *queue)
{
	queue->lists_until_marked = 2; /* the one that is being filled, and the one that waits for that to end */
}

/* As hashsoc_await(), for a result from before the last mark. If that is long done, the engine goes on undisturbed. */
int hashsoc_await_mark(struct queue *queue, const void *result, size_t size);

/*
 * Jobs of one kind, side by side in a list. A single hash takes the engine less time than the CPU needs to queue it by
 * itself. A row is quicker, since all that its jobs share stays in registers.
 */
struct row {
	struct hashsoc_job *job;
	struct label *label;
	struct hashsoc_job alike;
};

/* Up to LIST_JOBS. Fill them all before any other use of the queue. */
ALWAYS_INLINED struct row take_row(struct queue *queue, const struct hash_kind *kind, size_t count)
{
	if (!hashsoc_likely((uintptr_t)queue->next_job + count * sizeof(struct hashsoc_job) <= (uintptr_t)queue->limit))
		hashsoc_submit_jobs(queue);

	const struct row row = {
		queue->next_job, queue->next_label,
		iteration_job(kind->start, NULL, kind->label_bytes, NULL, NULL, kind->value_bytes, 0),
	};

	queue->next_job = row.job + count;
	queue->next_label = row.label + count;
	return row;
}

/*
 * Whether the row that was just taken still has the jobs and labels of an earlier row with the same `plan`, which is
 * any number but 0. If so, only what differs need be written. That happens where such rows start list after list.
 */
ALWAYS_INLINED bool is_planned(struct queue *queue, const struct row *row, unsigned plan)
{
	if (row->job != queue->filling->jobs)
		return false;
	queue->filling->plan = plan;
	return queue->plan_before == plan;
}

ALWAYS_INLINED void add_job(struct row *row, const void *label, const void *value, size_t size, size_t steps,
			    void *output)
{
	*row->job++ = (struct hashsoc_job){
		row->alike.control, size, label, row->alike.length, output, row->alike.state, value, steps,
	};
}

/* `steps` times, hashes the label and a value to the next value. The label's last byte counts up. */
ALWAYS_INLINED void add_steps(struct row *row, struct label label, const void *value, size_t steps, void *output)
{
	*row->label++ = label;
	add_job(row, (const uint8_t *)row->label - row->alike.length, value, row->alike.output_bytes, steps, output);
}

/* A row of any kind can copy up to 32 bytes. */
ALWAYS_INLINED void add_copy(struct row *row, const void *from, size_t size, void *to)
{
	add_job(row, row->label, from, size, 0, to);
}

/* Gives a planned job another value and output. */
ALWAYS_INLINED void redirect(struct hashsoc_job *job, const void *value, void *output)
{
	job->operand = value;
	job->output = output;
}

/* Copies one value, in its turn. */
void hashsoc_queue_copy(struct queue *queue, const void *value, void *output);

/* Writes the last `size` bytes of a label in its turn, since hashes that are still queued may need the old ones. */
void hashsoc_queue_write(struct queue *queue, const struct label *label, size_t size, void *to);

#endif
