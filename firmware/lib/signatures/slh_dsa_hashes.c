#include "slh_dsa_hashes.h"

#include <string.h>

/* An address's layer and tree, and the rest of it. SHA-2 has them compressed (Figure 18). */
#define PLACE_BYTES(set) ((set)->sha2 ? 9u : 16u)
#define LABEL_BYTES(set) ((set)->sha2 ? 13u : 16u)

static int hash_message_after(const struct parameters *set, enum hashsoc_engine engine, struct hashsoc_segment first,
			      struct hashsoc_segment second, const struct message *message, void *digest)
{
	struct hashsoc_segment parts[2 + MESSAGE_PARTS] = {first, second};

	memcpy(parts + 2, message->parts, sizeof(message->parts));
	return ON_ENGINE(engine, hash_segments, set->h_hash, parts, 2 + MESSAGE_PARTS, digest);
}

int hashsoc_h_msg(const struct parameters *set, enum hashsoc_engine engine, const void *r, const void *public_key,
		  const struct message *message, digest_buffer digest)
{
	const size_t n = set->n, size = set->h_hash->digest_bytes;
	int error = hash_message_after(set, engine, (struct hashsoc_segment){r, n},
				       (struct hashsoc_segment){public_key, 2 * n}, message, digest);

	if (error || !set->sha2)
		return error;

	/* MGF1 of R, PK.seed and that digest. */
	uint32_t seed[(2 * MOST_VALUE_BYTES + sizeof(digest_buffer) + 4) / 4];

	memcpy(seed, r, n);
	memcpy(seed + n / 4, public_key, n);
	memcpy(seed + 2 * n / 4, digest, size);
	for (uint32_t counter = 0; !error && counter * size < set->m; counter++) {
		seed[(2 * n + size) / 4] = big_endian(counter);
		error = hashsoc_hash(set->h_hash, engine, seed, 2 * n + size + 4, (uint8_t *)digest + counter * size);
	}
	return error;
}

/* The caller wipes the stack. */
int hashsoc_prf_msg(const struct parameters *set, enum hashsoc_engine engine, const void *sk_prf, const void *opt_rand,
		    const struct message *message, digest_buffer r)
{
	if (!set->sha2) {
		return hash_message_after(set, engine, (struct hashsoc_segment){sk_prf, set->n},
					  (struct hashsoc_segment){opt_rand, set->n}, message, r);
	}

	struct hashsoc_hmac_key key;
	struct hashsoc_context hmac;
	int error;

	if ((error = hashsoc_hmac_prepare(&key, set->h_hash, engine, sk_prf, set->n)) ||
	    (error = hashsoc_hmac_init(&hmac, &key)) || (error = hashsoc_update(&hmac, opt_rand, set->n)))
		return error;
	for (size_t i = 0; i < MESSAGE_PARTS && !error; i++)
		error = hashsoc_update(&hmac, message->parts[i].data, message->parts[i].size);
	return error ? error : hashsoc_hmac_final(&hmac, &key, r);
}

/* SHA-2 gives PK.seed a block of its own. The layer and the tree that follow are zeros for now. */
static int seed(struct hashsoc_context *context, const struct parameters *set, const struct hashsoc_algorithm *hash,
		enum hashsoc_engine engine, const void *pk_seed)
{
	static const uint64_t zeros[128 / 8];
	int error;

	if ((error = hashsoc_init(context, hash, engine)) || (error = hashsoc_update(context, pk_seed, set->n)))
		return error;
	if (set->sha2 &&
	    ((error = hashsoc_update(context, zeros, hash->block_bytes - set->n)) || (error = hashsoc_flush(context))))
		return error;
	return hashsoc_update(context, zeros, PLACE_BYTES(set));
}

int hashsoc_seed_hashes(struct hashes *hashes, const struct parameters *set, enum hashsoc_engine engine,
			struct job_list *lists, const void *sk_seed, const void *pk_seed)
{
	struct hashsoc_context *const of_f = hashes->seeded, *const of_h = of_f + (set->h_hash != set->f_hash);
	int error = seed(of_f, set, set->f_hash, engine, pk_seed);

	if (error || (of_h != of_f && (error = seed(of_h, set, set->h_hash, engine, pk_seed))))
		return error;
	hashes->set = *set;
	hashes->f = (struct hash_kind){of_f, LABEL_BYTES(set), set->n};
	hashes->h = (struct hash_kind){of_h, LABEL_BYTES(set), 2 * set->n};
	hashes->place_of_f = last_waiting_bytes(of_f, PLACE_BYTES(set));
	hashes->place_of_h = last_waiting_bytes(of_h, PLACE_BYTES(set));
	if (sk_seed)
		memcpy(hashes->sk_seed, sk_seed, set->n);
	give_room(&hashes->values, hashes->room, sizeof(hashes->room));
	hashsoc_open_queue(&hashes->queue, engine, lists, &hashes->f, set->wots.lg_w);
	return 0;
}

HOT void hashsoc_set_layer_and_tree(struct hashes *hashes, unsigned layer, uint64_t tree)
{
	struct label place = {{0, 0, big_endian((uint32_t)(tree >> 32)), big_endian((uint32_t)tree)}};

	place.words[hashes->set.sha2 ? 1 : 0] = big_endian((uint8_t)layer);
	hashsoc_queue_write(&hashes->queue, &place, PLACE_BYTES(&hashes->set), hashes->place_of_f);
	if (!hashsoc_likely(hashes->place_of_h == hashes->place_of_f))
		hashsoc_queue_write(&hashes->queue, &place, PLACE_BYTES(&hashes->set), hashes->place_of_h);
}
