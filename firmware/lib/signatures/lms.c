/* HSS/LMS verification (RFC 8554), with the parameter sets of SP 800-208. The names are the RFC's. */
#include "hash_based.h"

#include <hashsoc/signatures.h>
#include <string.h>

#define MOST_LEVELS 8
#define I_BYTES 16

/* Type codes count through SHA-256 at 32 and 24 bytes, then SHAKE256 at the same: each with every height, or width. */
#define HASHES 4
#define FIRST_LMS_TYPE 5
#define HEIGHTS 5
#define FIRST_OTS_TYPE 1
#define WIDTHS 4

/* Both bytes of each of these separators are the same. */
enum separator { D_PBLC = 0x80, D_MESG, D_LEAF, D_INTR };

struct public_key {
	uint32_t lms_type, ots_type;
	const struct hashsoc_algorithm *algorithm;
	unsigned n, h, w;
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
	key->w = 1u << ots % WIDTHS;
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
	signature->y = take(reader, key->n * hashsoc_chain_count(key->n, key->w));
	if (take_number(reader) != key->lms_type)
		return false;
	signature->path = take(reader, key->n * key->h);
	return signature->path;
}

static void write_separated(uint8_t *label, uint32_t number, enum separator separator)
{
	put_be32(label, number);
	label[4] = label[5] = (uint8_t)separator;
}

static void write_node(uint8_t *label, uint32_t height, uint32_t r)
{
	(void)height;
	write_separated(label, r, D_INTR);
}

static int verify(enum hashsoc_engine engine, const struct public_key *key, const void *message, size_t message_bytes,
		  const struct signature *signature)
{
	static const struct hashsoc_node_label node = {6, write_node};
	const struct hashsoc_winternitz ots = {key->w, .label_bytes = 3, .index_offset = 0};
	const uint32_t leaf = (1u << key->h) + signature->q;
	const size_t n = key->n;
	struct hashsoc_context start, key_start;
	struct hashsoc_chains chains;
	_Alignas(8) uint8_t value[MOST_VALUE_BYTES];
	int error = begin_hash(&start, key->algorithm, engine);

	if (error)
		return error;
	hashsoc_init(&key_start, key->algorithm, engine);
	memcpy(room_after(&start, 0, I_BYTES), key->identifier, I_BYTES);
	memcpy(room_after(&key_start, 0, I_BYTES), key->identifier, I_BYTES);

	write_separated(room_after(&start, I_BYTES, 6), signature->q, D_MESG);
	memcpy(room_after(&start, I_BYTES + 6, n), signature->c, n);
	if ((error = hash_after(&start, message, message_bytes, value, n)))
		return error;

	put_be32(room_after(&start, I_BYTES, 4), signature->q);
	write_separated(room_after(&key_start, I_BYTES, 6), signature->q, D_PBLC);
	begin_chains(&chains, &ots, &start);
	if ((error = hashsoc_winternitz_key(&chains, &key_start, signature->y, value, n)))
		return error;

	write_separated(room_after(&start, I_BYTES, 6), leaf, D_LEAF);
	if ((error = hash_after(&start, value, n, value, n)))
		return error;

	room_after(&start, I_BYTES, 0);
	if ((error = hashsoc_merkle_root(&start, &node, leaf, key->h, signature->path, value, n)))
		return error;
	return memcmp(value, key->root, n) ? -EBADMSG : 0;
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

	uint32_t signed_keys = take_number(&reader) - 1;

	if (signed_keys >= MOST_LEVELS || !take_key(&reader, &key) || reader.left)
		return -EINVAL;
	reader = (struct reader){signature, signature_bytes};
	if (take_number(&reader) != signed_keys)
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
