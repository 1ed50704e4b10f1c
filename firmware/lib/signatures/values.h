/*
 * A queued hash of any number of values, such as the ends of all chains: hashsoc_begin_values(); then, as often as
 * needed, room_for_values(), hashes that fill that room, and keep_values(); then hashsoc_hash_values().
 */
#ifndef HASHSOC_VALUES_H
#define HASHSOC_VALUES_H

#include "queue.h"

struct values {
	uint8_t *room, *room_end;            /* the label goes before it. Between two hashes it is free for any use */
	const struct hashsoc_context *start; /* the message so far is this, and the bytes from `first` to `end` */
	uint8_t *first, *end;
	struct hashsoc_context earlier; /* the start, once values have had to leave the room */
};

/* `buffer` has the size of a label and of the room. */
static inline void give_room(struct values *values, uint8_t *buffer, size_t size)
{
	values->room = buffer + sizeof(struct label);
	values->room_end = buffer + size;
}

void hashsoc_begin_values(struct queue *queue, struct values *values, const struct hash_kind *kind,
			  const struct label *label);
void hashsoc_hash_values(struct queue *queue, const struct values *values, void *output);

/* Empties the room, which makes the engine wait. */
void hashsoc_absorb_values(struct queue *queue, struct values *values);

static inline uint8_t *room_for_values(struct queue *queue, struct values *values, size_t size)
{
	if (!hashsoc_likely(size <= (size_t)(values->room_end - values->end)))
		hashsoc_absorb_values(queue, values);
	return values->end;
}

/* The first `size` bytes of that room are values. */
static inline void keep_values(struct values *values, size_t size)
{
	values->end += size;
}

#endif
