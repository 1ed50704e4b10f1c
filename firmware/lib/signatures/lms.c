/* HSS/LMS verification (RFC 8554), with the parameter sets of SP 800-208. The names are the RFC's. */
#include "values.h"
#include "winternitz.h"

#include <hashsoc/signatures.h>

#define MOST_LEVELS 8
#define I_BYTES 16
#define MOST_DIGITS 256
#define ROOM_BYTES (67 * MOST_VALUE_BYTES) /* for the ends of all chains, unless they are narrower than 4 bits */

/* Type codes count through SHA-256 at 32 and 24 bytes, then SHAKE256 at the same: each with every height, or width. */
#define HASHES 4
#define FIRST_LMS_TYPE 5
#define HEIGHTS 5
#define FIRST_OTS_TYPE 1
#define WIDTHS 4

enum separator { D_PBLC = 0x8080, D_MESG = 0x8181, D_LEAF = 0x8282, D_INTR = 0x8383 };

struct public_key {
	uint32_t lms_type, ots_type;
	const struct hashsoc_algorithm *algorithm;
	unsigned n, h;
	struct winternitz ots;
	const uint8_t *identifier, *root;
};

struct signature {
	uint32_t q;
	const uint8_t *c, *y, *path;
};

/* Once a read has failed, `at` is NULL, and every later read gives NULL or 0. */
struct reader {
	const uint8_t *at;
	size_t left;
};

static const uint8_t *take(struct reader *reader, size_t size)
{
	const uint8_t *const taken = size <= reader->left ? reader->at : NULL;

	*reader = taken ? (struct reader){taken + size, reader->left - size} : (struct reader){NULL, 0};
	return taken;
}

static uint32_t take_number(struct reader *reader)
{
	const uint8_t *bytes = take(reader, 4);

	return bytes ? (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3] : 0;
}

/* A tree and its one-time keys must use the same hash (SP 800-208, section 4). */
static bool take_key(struct reader *reader, struct public_key *key)
{
	key->lms_type = take_number(reader);
	key->ots_type = take_number(reader);

	const uint32_t lms = key->lms_type - FIRST_LMS_TYPE, ots = key->ots_type - FIRST_OTS_TYPE, hash = ots / WIDTHS;

	if (hash >= HASHES || lms - hash * HEIGHTS >= HEIGHTS)
		return false;
	key->algorithm = hash < 2 ? &hashsoc_sha256 : &hashsoc_shake256;
	key->n = hash % 2 ? 24 : 32;
	key->h = 5 * (lms - hash * HEIGHTS + 1);
	key->ots = winternitz(key->n, 1u << ots % WIDTHS);
	key->identifier = take(reader, I_BYTES);
	key->root = take(reader, key->n);
	return key->root;
}

static bool take_signature(struct reader *reader, const struct public_key *key, struct signature *signature)
{
	signature->q = take_number(reader);
	if (signature->q >> key->h || take_number(reader) != key->ots_type)
		return false;
	signature->c = take(reader, key->n);
	signature->y = take(reader, key->n * key->ots.len);
	if (take_number(reader) != key->lms_type)
		return false;
	signature->path = take(reader, key->n * key->h);
	return signature->path;
}

/* u32str(number) || u16str(separator) */
#define SEPARATED_BYTES 6

static inline struct label separated(uint32_t number, enum separator separator)
{
	return (struct label){{0, 0, big_endian(number >> 16), big_endian(number << 16 | separator)}};
}

/* u32str(q) || u16str(i) || u8str(j) */
#define STEP_LABEL_BYTES 7

static inline struct label step_label(uint32_t q, uint16_t i, uint8_t j)
{
	return (struct label){{0, 0, big_endian(q >> 8), big_endian(q << 24 | (uint32_t)i << 8 | j)}};
}

/* The hashes of one tree. Each begins with I. */
struct tree {
	struct hash_kind step, separated;
	struct queue queue;
	struct values values;
	struct hashsoc_context start;
	_Alignas(8) uint8_t room[sizeof(struct label) + ROOM_BYTES];
};

/* Q, in the first n bytes. */
static int hash_message(enum hashsoc_engine engine, const struct public_key *key, const struct signature *signature,
			struct hashsoc_segment message, digest_buffer digest)
{
	const struct label label = separated(signature->q, D_MESG);
	const struct hashsoc_segment parts[] = {
		{key->identifier, I_BYTES},
		{(const uint8_t *)(&label + 1) - SEPARATED_BYTES, SEPARATED_BYTES},
		{signature->c, key->n},
		message,
	};

	return ON_ENGINE(engine, hash_segments, key->algorithm, parts, sizeof(parts) / sizeof(*parts), digest);
}

/* Algorithm 4b, step 3: replaces Q with Kc. */
OUT_OF_LINE void candidate_key(struct tree *tree, const struct public_key *key, const struct signature *signature,
			       uint8_t *value)
{
	const size_t n = key->n;
	const uint32_t q = signature->q;
	const struct winternitz ots = key->ots;
	const struct label label = separated(q, D_PBLC);
	const uint8_t *y = signature->y;
	_Alignas(4) uint8_t first_with[MOST_DIGITS];
	struct chains chains;

	hashsoc_begin_values(&tree->queue, &tree->values, &tree->separated, &label);
	begin_chains(&chains, ots, value, first_with);
	for (; hashsoc_sort_chains(&tree->queue, &chains); y += chains.count * n) {
		uint8_t *const z = room_for_values(&tree->queue, &tree->values, chains.count * n);

		for (unsigned a = 0; a <= all_steps(ots); a++) {
			for (unsigned i = first_with[a]; i != NO_CHAIN; i = chains.next[i]) {
				const struct label step = step_label(q, (uint16_t)(chains.first + i), (uint8_t)a);
				struct row row = take_row(&tree->queue, &tree->step, 1);

				add_steps(&row, step, y + i * n, all_steps(ots) - a, z + i * n);
			}
		}
		keep_values(&tree->values, chains.count * n);
	}
	hashsoc_hash_values(&tree->queue, &tree->values, value);
}

/* Algorithm 6a, step 4: replaces Kc with Tc. Each node goes straight to its side of the next pair. */
OUT_OF_LINE void candidate_root(struct tree *tree, const struct public_key *key, const struct signature *signature,
				uint8_t *value)
{
	const size_t n = key->n;
	uint8_t *const pair = tree->values.room;
	uint32_t node_num = (1u << key->h) + signature->q;
	struct row leaf = take_row(&tree->queue, &tree->separated, 1);

	add_steps(&leaf, separated(node_num, D_LEAF), value, 1, pair + node_num % 2 * n);
	for (const uint8_t *path = signature->path; node_num > 1; path += n) {
		const struct label label = separated(node_num / 2, D_INTR);

		hashsoc_queue_copy(&tree->queue, path, pair + (node_num + 1) % 2 * n);
		node_num /= 2;
		hashsoc_begin_values(&tree->queue, &tree->values, &tree->separated, &label);
		keep_values(&tree->values, 2 * n);
		hashsoc_hash_values(&tree->queue, &tree->values, node_num > 1 ? pair + node_num % 2 * n : value);
	}
}

/* Algorithm 6. */
static int verify(enum hashsoc_engine engine, const struct public_key *key, const void *message, size_t message_bytes,
		  const struct signature *signature)
{
	struct tree tree;
	struct job_list lists[hashsoc_lists_for(engine)];
	digest_buffer value;
	int error;

	if ((error = check_hash(key->algorithm, engine)) ||
	    (error = hash_message(engine, key, signature, (struct hashsoc_segment){message, message_bytes}, value)) ||
	    (error = hashsoc_init(&tree.start, key->algorithm, engine)) ||
	    (error = hashsoc_update(&tree.start, key->identifier, I_BYTES)))
		return error;
	tree.step = (struct hash_kind){&tree.start, STEP_LABEL_BYTES, key->n};
	tree.separated = (struct hash_kind){&tree.start, SEPARATED_BYTES, key->n};
	give_room(&tree.values, tree.room, sizeof(tree.room));
	hashsoc_open_queue(&tree.queue, engine, lists, &tree.step, key->ots.lg_w);
	candidate_key(&tree, key, signature, (uint8_t *)value);
	candidate_root(&tree, key, signature, (uint8_t *)value);
	return hashsoc_check_value(&tree.queue, value, key->root);
}

int hashsoc_lms_verify(enum hashsoc_engine engine, const void *public_key, size_t key_bytes, const void *message,
		       size_t message_bytes, const void *signature, size_t signature_bytes)
{
	struct reader reader = {public_key, key_bytes};
	struct public_key key, child;
	struct signature parts;

	if (!hashsoc_readable(public_key, key_bytes) || !hashsoc_readable(message, message_bytes) ||
	    !hashsoc_readable(signature, signature_bytes))
		return -EFAULT;

	/* Every LMS key has a multiple of 8 bytes, and HSS puts 4 before it. */
	const bool is_hss = key_bytes % 8;
	uint32_t signed_keys = is_hss ? take_number(&reader) - 1 : 0;

	if (signed_keys >= MOST_LEVELS || !take_key(&reader, &key) || reader.left)
		return -EINVAL;
	reader = (struct reader){signature, signature_bytes};
	if (is_hss && take_number(&reader) != signed_keys)
		return -EBADMSG;
	for (; signed_keys; signed_keys--, key = child) {
		if (!take_signature(&reader, &key, &parts))
			return -EBADMSG;

		const uint8_t *const encoded = reader.at;

		if (!take_key(&reader, &child))
			return -EBADMSG;

		int error = verify(engine, &key, encoded, (size_t)(reader.at - encoded), &parts);

		if (error)
			return error;
	}
	if (!take_signature(&reader, &key, &parts) || reader.left)
		return -EBADMSG;
	return verify(engine, &key, message, message_bytes, &parts);
}
