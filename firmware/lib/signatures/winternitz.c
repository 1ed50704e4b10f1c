#include "winternitz.h"

ALWAYS_INLINED unsigned note_digit(uint8_t *first_with, uint8_t *next, unsigned i, unsigned digit)
{
	next[i] = first_with[digit];
	first_with[digit] = (uint8_t)i;
	return digit;
}

HOT bool hashsoc_sort_chains(struct queue *queue, struct chains *chains)
{
	const struct winternitz scheme = chains->scheme;
	const unsigned first = chains->first + chains->count, left = scheme.len - first;

	if (left == 0)
		return false;

	uint8_t *const first_with = chains->first_with, *const next = chains->next;
	const unsigned count = least(left, MOST_SORTED_CHAINS);
	const unsigned of_message = first < scheme.len1 ? least(scheme.len1 - first, count) : 0;
	struct base_2b message = chains->message;
	unsigned i = 0, sum = 0;

	for (unsigned word = 0; word <= all_steps(scheme) / 4; word++)
		((any_word *)first_with)[word] = NO_CHAIN * 0x01010101u;
	if (first == 0 && hashsoc_await_mark(queue, message.x, queue->copy.value_bytes))
		return false;
	/* The engine may be idle now, so the usual width has a quicker way. */
	if (hashsoc_likely(scheme.lg_w == 4)) {
		for (; i != of_message; i += 2) {
			const uint8_t byte = *message.x++;

			sum += note_digit(first_with, next, i, byte >> 4);
			sum += note_digit(first_with, next, i + 1, byte & 15);
		}
	}
	for (; !hashsoc_likely(i == of_message); i++)
		sum += note_digit(first_with, next, i, next_integer(&message, scheme.lg_w));

	const uint32_t checksum = chains->checksum + of_message * all_steps(scheme) - sum;

	for (; i != count; i++)
		note_digit(first_with, next, i, checksum >> (left - 1 - i) * scheme.lg_w & all_steps(scheme));
	chains->message = message;
	chains->checksum = checksum;
	chains->first = first;
	chains->count = count;
	return true;
}
