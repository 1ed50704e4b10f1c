#include "hash_based.h"
#include "../driver/jobs.h"

#include <string.h>

#define MOST_CHAINS 265

HOT size_t hashsoc_chain_count(size_t value_bytes, unsigned digit_bits)
{
	size_t digits = value_bytes;

	for (unsigned bits = digit_bits; bits < 8; bits *= 2)
		digits *= 2;

	size_t count = digits;

	for (size_t most_checksum = digits * ((1u << digit_bits) - 1); most_checksum; most_checksum >>= digit_bits)
		count++;
	return count;
}

/* The step at which each chain starts: the digest's digits, then its checksum's. Returns how many there are. */
static size_t digits_of(const uint8_t *digest, size_t size, unsigned digit_bits, uint8_t *digits)
{
	const uint32_t largest = (1u << digit_bits) - 1;
	const size_t count = hashsoc_chain_count(size, digit_bits);
	uint8_t *digit = digits, *last = digits + count;
	uint32_t checksum = 0;

	for (const uint8_t *byte = digest; byte != digest + size; byte++) {
		for (int shift = 8 - (int)digit_bits, bits = *byte; shift >= 0; shift -= (int)digit_bits)
			checksum += largest - (*digit++ = (uint8_t)(bits >> shift & (int)largest));
	}
	for (; last != digit; checksum >>= digit_bits)
		*--last = (uint8_t)(checksum & largest);
	return count;
}

/* All of the jobs and labels that does not depend on a signature. */
static __attribute__((noinline)) void plan_chains(struct hashsoc_chains *chains, size_t first, size_t count,
						  size_t value_bytes)
{
	const struct hashsoc_winternitz scheme = *chains->scheme;
	const struct hashsoc_job alike =
		iteration_job(chains->start, NULL, scheme.label_bytes, NULL, NULL, value_bytes, 0);

	for (size_t i = 0, chain = chains->first = first; i < count; i++, chain++) {
		uint8_t *const label = (uint8_t *)&chains->labels[i];

		chains->labels[i] = 0;
		label[scheme.index_offset] = (uint8_t)(chain >> 8);
		label[scheme.index_offset + 1] = (uint8_t)chain;
		chains->jobs[i] = alike;
		chains->jobs[i].source = label;
		chains->jobs[i].output = chains->ends + i * value_bytes;
	}
}

HOT int hashsoc_winternitz_key(struct hashsoc_chains *chains, struct hashsoc_context *key_start,
			       const uint8_t *signature, uint8_t *value, size_t value_bytes)
{
	const struct hashsoc_winternitz scheme = *chains->scheme;
	uint8_t digits[MOST_CHAINS];
	const size_t all = digits_of(value, value_bytes, scheme.digit_bits, digits);
	const size_t last_step = (1u << scheme.digit_bits) - 1;

	for (size_t first = 0;; first += CHAINS_AT_ONCE) {
		const size_t count = all - first < CHAINS_AT_ONCE ? all - first : CHAINS_AT_ONCE;

		if (chains->first != first)
			plan_chains(chains, first, count, value_bytes);
		for (size_t i = 0; i < count; i++, signature += value_bytes) {
			const uint8_t digit = digits[first + i];

			chains->jobs[i].operand = signature;
			chains->jobs[i].steps = last_step - digit;
			((uint8_t *)&chains->labels[i])[scheme.label_bytes - 1] = digit;
		}

		int error = hashsoc_batch(chains->start->engine, chains->jobs, count, NULL);

		if (!error && first + count == all)
			return hash_after(key_start, chains->ends, count * value_bytes, value, value_bytes);
		if (error || (error = hashsoc_update(key_start, chains->ends, count * value_bytes)))
			return error;
	}
}

/* A value is so short that the set-up of memcpy() would double its cost. `to` is aligned. */
static inline void copy_value(uint8_t *to, const uint8_t *from, size_t size)
{
	if (!hashsoc_likely((uintptr_t)from % 4 == 0)) {
		memcpy(to, from, size);
		return;
	}
	for (const uint8_t *const end = from + size; from != end; from += 8, to += 8) {
		const uint32_t first = ((const any_word *)from)[0], second = ((const any_word *)from)[1];

		((any_word *)to)[0] = first;
		((any_word *)to)[1] = second;
	}
}

/* Each job writes its node into its parent's message, beside the sibling from the path. */
HOT int hashsoc_merkle_root(const struct hashsoc_context *start, const struct hashsoc_node_label *label, uint32_t index,
			    unsigned height, const uint8_t *path, uint8_t *value, size_t value_bytes)
{
	struct hashsoc_job jobs[height];
	_Alignas(8) uint8_t messages[height + 1][MOST_LABEL_BYTES + 2 * MOST_VALUE_BYTES];
	const struct hashsoc_node_label own = *label;
	const struct hashsoc_job alike = continuation_job(start, NULL, own.bytes + 2 * value_bytes, NULL, value_bytes);
	uint8_t *children = messages[0] + MOST_LABEL_BYTES;

	copy_value(children + (index % 2 ? value_bytes : 0), value, value_bytes);
	for (unsigned level = 0; level < height; level++, path += value_bytes) {
		copy_value(children + (index % 2 ? 0 : value_bytes), path, value_bytes);
		index /= 2;
		own.write(children - own.bytes, level + 1, index);
		jobs[level] = alike;
		jobs[level].source = children - own.bytes;
		children += sizeof(*messages);
		jobs[level].output = children + (index % 2 ? value_bytes : 0);
	}
	jobs[height - 1].output = value;
	return hashsoc_batch(start->engine, jobs, height, NULL);
}
