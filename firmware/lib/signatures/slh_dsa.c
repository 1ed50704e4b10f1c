/*
 * SLH-DSA: the algorithms of FIPS 205, sections 5 to 9, by their names there.
 *
 * The seeds, the layer and the tree are in `hashes`, and each function makes the rest of its addresses from a key
 * pair's number. The hash functions only queue their work (see queue.h). A hash that needs the one just before it would
 * keep the engine waiting, so where the standard ends one chain or tree before the next, several go side by side here.
 */
#include "slh_dsa.h"
#include "slh_dsa_trees.h"

#include <string.h>

#define CHAINS_AT_ONCE 12 /* so many keep two, three or four lanes equally busy */

_Static_assert(MOST_SORTED_CHAINS * MOST_VALUE_BYTES <= ROOM_BYTES, "the ends of sorted chains share the room");

/* WOTS+ (section 5) */

/* Algorithm 5: `steps` steps on from `x`, which is at step i. */
ALWAYS_INLINED void chain(struct row *row, const uint8_t *x, uint8_t i, unsigned steps, struct address adrs,
			  uint8_t *output)
{
	set_hash_address(&adrs, i);
	add_steps(row, adrs.label, x, steps, output);
}

/* The secret values of a row of chains from `first` on. */
OUT_OF_LINE void wots_sk_gen(struct hashes *hashes, uint32_t key_pair, unsigned first, unsigned count, uint8_t *sk)
{
	const size_t n = hashes->set.n;
	struct address adrs = address_of(WOTS_PRF, key_pair);
	struct row row = row_for_f(hashes, count);

	for (unsigned i = first; i < first + count; i++, sk += n) {
		set_chain_address(&adrs, (uint8_t)i);
		prf(&row, hashes->sk_seed, adrs, sk);
	}
}

/* Algorithm 6. */
OUT_OF_LINE void wots_pk_gen(struct hashes *hashes, uint32_t key_pair, uint8_t *pk)
{
	const size_t n = hashes->set.n;
	const struct winternitz wots = hashes->set.wots;
	struct address adrs = address_of(WOTS_HASH, key_pair);

	begin_t(hashes, address_of(WOTS_PK, key_pair));
	for (unsigned first = 0, count; (count = least(wots.len - first, CHAINS_AT_ONCE)); first += count) {
		uint8_t *tmp = room_in_t(hashes, count * n);

		wots_sk_gen(hashes, key_pair, first, count, tmp);

		struct row row = row_for_f(hashes, count);

		for (unsigned i = first; i < first + count; i++, tmp += n) {
			set_chain_address(&adrs, (uint8_t)i);
			chain(&row, tmp, 0, all_steps(wots), adrs, tmp);
		}
		keep_values(&hashes->values, count * n);
		hashsoc_submit_jobs(&hashes->queue); /* here the lanes end together */
	}
	end_t(hashes, pk);
}

/* Algorithm 7, with the longest chains first. */
OUT_OF_LINE void wots_sign(struct hashes *hashes, const uint8_t *message, uint32_t key_pair, uint8_t *sig)
{
	const size_t n = hashes->set.n;
	const struct winternitz wots = hashes->set.wots;
	struct address adrs = address_of(WOTS_HASH, key_pair);
	uint8_t *const sk = hashes->values.room;
	_Alignas(4) uint8_t first_with[MOST_W];
	struct chains chains;

	begin_chains(&chains, wots, message, first_with);
	for (; hashsoc_sort_chains(&hashes->queue, &chains); sig += chains.count * n) {
		for (unsigned i = 0, count; (count = least(chains.count - i, CHAINS_AT_ONCE)); i += count)
			wots_sk_gen(hashes, key_pair, chains.first + i, count, sk + i * n);
		for (unsigned msg = all_steps(wots) + 1; msg--;) {
			for (unsigned i = first_with[msg]; i != NO_CHAIN; i = chains.next[i]) {
				struct row row = row_for_f(hashes, 1);

				set_chain_address(&adrs, (uint8_t)(chains.first + i));
				chain(&row, sk + i * n, 0, msg, adrs, sig + i * n);
			}
		}
	}
}

/* Algorithm 8, with the longest chains first. */
static HOT void wots_pk_from_sig(struct hashes *hashes, const uint8_t *sig, const uint8_t *message, uint32_t key_pair,
				 uint8_t *pk)
{
	const size_t n = hashes->set.n;
	const struct winternitz wots = hashes->set.wots;
	struct address adrs = address_of(WOTS_HASH, key_pair);
	_Alignas(4) uint8_t first_with[MOST_W];
	struct chains chains;

	begin_t(hashes, address_of(WOTS_PK, key_pair));
	begin_chains(&chains, wots, message, first_with);
	for (; hashsoc_sort_chains(&hashes->queue, &chains); sig += chains.count * n) {
		uint8_t *const tmp = room_in_t(hashes, chains.count * n);

		for (unsigned msg = 0; msg <= all_steps(wots); msg++) {
			for (unsigned i = first_with[msg]; i != NO_CHAIN; i = chains.next[i]) {
				struct row row = row_for_f(hashes, 1);

				set_chain_address(&adrs, (uint8_t)(chains.first + i));
				chain(&row, sig + i * n, (uint8_t)msg, all_steps(wots) - msg, adrs, tmp + i * n);
			}
		}
		keep_values(&hashes->values, chains.count * n);
	}
	end_t(hashes, pk);
}

/* XMSS (section 6) */

/* The end of Algorithms 9 and 15: node i of height z takes the place of its two children. */
OUT_OF_LINE void join_children(struct hashes *hashes, enum address_type type, uint32_t key_pair, uint32_t i,
			       unsigned z, uint8_t *children)
{
	struct address adrs = address_of(type, key_pair);
	struct row row = row_for_h(hashes, 1);

	set_tree_height(&adrs, (uint8_t)z);
	set_tree_index(&adrs, i);
	h(&row, adrs, children, children);
}

/* Algorithm 9. `node` has room for z + 1 values. */
OUT_OF_LINE void xmss_node(struct hashes *hashes, uint32_t i, unsigned z, uint8_t *node)
{
	if (hashes->queue.error)
		return;
	if (z == 0) {
		wots_pk_gen(hashes, i, node);
		return;
	}
	xmss_node(hashes, 2 * i, z - 1, node);
	xmss_node(hashes, 2 * i + 1, z - 1, node + hashes->set.n);
	join_children(hashes, TREE, 0, i, z, node);
}

/* Algorithm 10. `room` is for h' values. */
static void xmss_sign(struct hashes *hashes, const uint8_t *message, uint32_t idx, uint8_t *room, uint8_t *sig)
{
	const struct parameters *const set = &hashes->set;
	uint8_t *const auth = sig + set->wots.len * set->n;

	for (unsigned j = 0; j < set->h_prime; j++) {
		xmss_node(hashes, idx >> j ^ 1, j, room);
		hashsoc_queue_copy(&hashes->queue, room, auth + j * set->n);
	}
	wots_sign(hashes, message, idx, sig);
}

/* Algorithm 11. `node` has room for three values: first the message, and afterwards the root, which is marked. */
static HOT void xmss_pk_from_sig(struct hashes *hashes, uint32_t idx, const uint8_t *sig, uint8_t *node)
{
	const struct parameters *const set = &hashes->set;
	const struct paths path = {sig + set->wots.len * set->n, 0, set->h_prime, 1, &idx};

	wots_pk_from_sig(hashes, sig, node, idx, node + set->n);
	hashsoc_roots_from_paths(hashes, TREE, 0, &path, node);
	mark_queue(&hashes->queue);
}

/* The hypertree (section 7) */

struct position {
	uint64_t tree;
	uint32_t leaf;
};

static inline struct position position_above(struct position idx, unsigned h_prime)
{
	return (struct position){idx.tree >> h_prime, (uint32_t)idx.tree & ((1u << h_prime) - 1)};
}

/* Algorithm 12, with `node` as for xmss_pk_from_sig(). It goes on to the topmost root, so that this can be checked. */
static void ht_sign(struct hashes *hashes, uint8_t *node, struct position idx, uint8_t *room, uint8_t *sig)
{
	const struct parameters *const set = &hashes->set;

	for (unsigned j = 0; j < set->d; j++, sig += xmss_signature_bytes(set)) {
		hashsoc_set_layer_and_tree(hashes, j, idx.tree);
		xmss_sign(hashes, node, idx.leaf, room, sig);
		xmss_pk_from_sig(hashes, idx.leaf, sig, node);
		idx = position_above(idx, set->h_prime);
	}
}

/* Algorithm 13, with `node` as for xmss_pk_from_sig(). */
OUT_OF_LINE HOT int ht_verify(struct hashes *hashes, uint8_t *node, const uint8_t *sig, struct position idx,
			      const uint8_t *pk_root)
{
	const struct parameters *const set = &hashes->set;

	for (unsigned j = 0; j < set->d; j++, sig += xmss_signature_bytes(set)) {
		hashsoc_set_layer_and_tree(hashes, j, idx.tree);
		xmss_pk_from_sig(hashes, idx.leaf, sig, node);
		idx = position_above(idx, set->h_prime);
	}
	return hashsoc_check_value(&hashes->queue, node, pk_root);
}

/* FORS (section 8) */

/* Algorithm 15, from a small tree's height up. `node` has room for z - SMALL_HEIGHT + 1 values. */
OUT_OF_LINE void fors_node(struct hashes *hashes, uint32_t key_pair, uint32_t i, unsigned z, uint8_t *node)
{
	if (hashes->queue.error)
		return;
	if (z == SMALL_HEIGHT) {
		hashsoc_fors_small_tree(hashes, key_pair, i);
		hashsoc_queue_copy(&hashes->queue, small_node(hashes, i, z), node);
		return;
	}
	fors_node(hashes, key_pair, 2 * i, z - 1, node);
	fors_node(hashes, key_pair, 2 * i + 1, z - 1, node + hashes->set.n);
	join_children(hashes, FORS_TREE, key_pair, i, z, node);
}

/* Algorithm 16. The leaf's own small tree has the start of its path. `room` is for a - SMALL_HEIGHT values. */
OUT_OF_LINE void fors_sign(struct hashes *hashes, const uint8_t *md, uint32_t key_pair, uint8_t *room, uint8_t *sig)
{
	const struct parameters *const set = &hashes->set;
	struct base_2b indices = {.x = md};

	for (uint32_t i = 0; i < set->k; i++) {
		const uint32_t leaf = i << set->a | next_integer(&indices, set->a);

		hashsoc_fors_small_tree(hashes, key_pair, leaf >> SMALL_HEIGHT);

		struct row row = row_for_f(hashes, 1);

		fors_sk_gen(&row, hashes, key_pair, leaf, sig);
		sig += set->n;
		for (unsigned j = 0; j < set->a; j++, sig += set->n) {
			const uint32_t s = leaf >> j ^ 1;

			if (j >= SMALL_HEIGHT)
				fors_node(hashes, key_pair, s, j, room);
			hashsoc_queue_copy(&hashes->queue, j < SMALL_HEIGHT ? small_node(hashes, s, j) : room, sig);
		}
	}
}

/* Algorithm 17. `pk` is marked. */
static void fors_pk_from_sig(struct hashes *hashes, const uint8_t *sig, const uint8_t *md, uint32_t key_pair,
			     uint8_t *pk)
{
	const size_t n = hashes->set.n;
	const unsigned a = hashes->set.a, k = hashes->set.k, trees_at_once = least(MOST_PATHS, ROOM_BYTES / (3 * n));
	struct base_2b indices = {.x = md};
	struct address adrs = address_of(FORS_TREE, key_pair);

	begin_t(hashes, address_of(FORS_ROOTS, key_pair));
	for (unsigned first = 0, count; (count = least(k - first, trees_at_once)); first += count) {
		uint8_t *const room = room_in_t(hashes, count * 3 * n);
		struct row row = row_for_f(hashes, count);
		uint32_t leaves[MOST_PATHS];
		const struct paths paths = {sig + n, (1 + a) * n, a, count, leaves};

		for (unsigned i = 0; i < count; i++, sig += (1 + a) * n) {
			leaves[i] = (first + i) << a | next_integer(&indices, a);
			set_tree_index(&adrs, leaves[i]);
			f(&row, adrs, sig, room + (3 * i + 1) * n);
		}
		hashsoc_roots_from_paths(hashes, FORS_TREE, key_pair, &paths, room);
		keep_values(&hashes->values, count * n);
	}
	end_t(hashes, pk);
	mark_queue(&hashes->queue);
}

/* SLH-DSA (section 9) */

/* Algorithm 2, modulo 2^bits, of as many bytes as hold them. It moves `x` past those. */
static uint64_t to_int(const uint8_t **x, unsigned bits)
{
	uint64_t total = 0;

	for (unsigned taken = 0; taken < bits; taken += 8)
		total = total << 8 | *(*x)++;
	return bits < 64 ? total & ((UINT64_C(1) << bits) - 1) : total;
}

/* idx_tree and idx_leaf, which follow md in a message's digest. */
static struct position position_in(const uint8_t *digest, const struct parameters *set)
{
	const uint8_t *rest = digest + (set->k * set->a + 7) / 8;
	const uint64_t tree = to_int(&rest, (set->d - 1) * set->h_prime);

	return (struct position){tree, (uint32_t)to_int(&rest, set->h_prime)};
}

/* Algorithm 18. */
int hashsoc_slh_keygen_internal(const struct parameters *set, enum hashsoc_engine engine, const uint8_t *seeds,
				uint8_t *secret_key)
{
	const size_t n = set->n;
	const uint8_t *const sk_seed = seeds, *const pk_seed = seeds + 2 * n;
	_Alignas(8) uint8_t pk_root[(MOST_H_PRIME + 1) * MOST_VALUE_BYTES];
	struct hashes hashes;
	struct job_list lists[hashsoc_lists_for(engine)];
	int error = hashsoc_seed_hashes(&hashes, set, engine, lists, sk_seed, pk_seed);

	if (error)
		return error;
	hashsoc_set_layer_and_tree(&hashes, set->d - 1, 0);
	xmss_node(&hashes, 0, set->h_prime, pk_root);
	if ((error = hashsoc_await(&hashes.queue, pk_root, n)))
		return error;
	memmove(secret_key, seeds, 3 * n);
	memcpy(secret_key + 3 * n, pk_root, n);
	return 0;
}

_Static_assert(MOST_A - SMALL_HEIGHT >= MOST_H_PRIME, "FORS and XMSS share a room");

/* Algorithm 19 from line 6 on. Its frame is apart, so that its state and PRF_msg's need not be on the stack at once. */
OUT_OF_LINE int sign_digest(const struct parameters *set, enum hashsoc_engine engine, const uint8_t *digest,
			    const uint8_t *secret_key, uint8_t *sig_fors)
{
	const size_t n = set->n;
	const uint8_t *const sk_seed = secret_key, *const pk_seed = secret_key + 2 * n, *const pk_root = pk_seed + n;
	const struct position idx = position_in(digest, set);
	_Alignas(8) uint8_t node[3 * MOST_VALUE_BYTES], room[(MOST_A - SMALL_HEIGHT) * MOST_VALUE_BYTES];
	struct hashes hashes;
	struct job_list lists[hashsoc_lists_for(engine)];
	int error = hashsoc_seed_hashes(&hashes, set, engine, lists, sk_seed, pk_seed);

	if (error)
		return error;
	hashsoc_set_layer_and_tree(&hashes, 0, idx.tree);
	fors_sign(&hashes, digest, idx.leaf, room, sig_fors);
	fors_pk_from_sig(&hashes, sig_fors, digest, idx.leaf, node);
	ht_sign(&hashes, node, idx, room, sig_fors + fors_signature_bytes(set));
	hashsoc_await(&hashes.queue, sig_fors, signature_bytes_of(set) - n); /* so that the caller sees it */
	error = hashsoc_check_value(&hashes.queue, node, pk_root);
	return error == -EBADMSG ? -EINVAL : error; /* a damaged key, or one of another set */
}

/* Algorithm 19. */
int hashsoc_slh_sign_internal(const struct parameters *set, enum hashsoc_engine engine, const struct message *message,
			      const uint8_t *secret_key, const uint8_t *addrnd, uint8_t *signature)
{
	const uint8_t *const sk_prf = secret_key + set->n, *const public_key = secret_key + 2 * set->n;
	const uint8_t *const opt_rand = addrnd ? addrnd : public_key;
	digest_buffer r, digest;
	int error;

	if ((error = hashsoc_prf_msg(set, engine, sk_prf, opt_rand, message, r)) ||
	    (error = hashsoc_h_msg(set, engine, r, public_key, message, digest)))
		return error;
	memcpy(signature, r, set->n);
	return sign_digest(set, engine, (const uint8_t *)digest, secret_key, signature + set->n);
}

/* Algorithm 20. */
int hashsoc_slh_verify_internal(const struct parameters *set, enum hashsoc_engine engine, const struct message *message,
				const uint8_t *signature, const uint8_t *public_key)
{
	const uint8_t *const r = signature, *const sig_fors = r + set->n;
	const uint8_t *const pk_seed = public_key, *const pk_root = pk_seed + set->n;
	_Alignas(8) uint8_t node[3 * MOST_VALUE_BYTES];
	digest_buffer digest;
	struct hashes hashes;
	struct job_list lists[hashsoc_lists_for(engine)];
	int error;

	if ((error = hashsoc_h_msg(set, engine, r, public_key, message, digest)) ||
	    (error = hashsoc_seed_hashes(&hashes, set, engine, lists, NULL, pk_seed)))
		return error;

	const struct position idx = position_in((const uint8_t *)digest, set);

	hashsoc_set_layer_and_tree(&hashes, 0, idx.tree);
	fors_pk_from_sig(&hashes, sig_fors, (const uint8_t *)digest, idx.leaf, node);
	return ht_verify(&hashes, node, sig_fors + fors_signature_bytes(set), idx, pk_root);
}
