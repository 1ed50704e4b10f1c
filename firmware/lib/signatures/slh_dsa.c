/*
 * SLH-DSA: the algorithms of FIPS 205, sections 5 to 9, by their names there.
 *
 * The seeds, the layer and the tree are in `hashes`, and each function makes the rest of its addresses from a key pair's
 * number. The hash functions only queue their work, so where the standard finishes one chain or tree before it begins
 * the next, several go side by side here: a hash that needs the one just before it would keep the engine waiting.
 */
#include "slh_dsa.h"

#include <string.h>

/* A tree up to this height is hashed level by level. */
#define LEVELLED_HEIGHT 4

/* WOTS+ (section 5) */

/* Algorithm 5: `steps` steps on from `x`, which is at step i. */
ALWAYS_INLINED void chain(struct hashes *hashes, const uint8_t *x, uint8_t i, unsigned steps, struct address adrs,
			  uint8_t *output)
{
	set_hash_address(&adrs, i);
	repeat_f(hashes, adrs, x, steps, output);
}

/* The secret values of `count` chains from `first` on. */
static HOT void wots_sk_gen(struct hashes *hashes, uint32_t key_pair, unsigned first, unsigned count, uint8_t *sk)
{
	const size_t n = hashes->set.n;
	struct address adrs = address_of(WOTS_PRF, key_pair);

	for (unsigned i = first; i < first + count; i++, sk += n) {
		set_chain_address(&adrs, (uint8_t)i);
		prf(hashes, adrs, sk);
	}
}

/* Algorithm 6. */
static HOT void wots_pk_gen(struct hashes *hashes, uint32_t key_pair, uint8_t *pk)
{
	const size_t n = hashes->set.n;
	const struct winternitz wots = hashes->set.wots;
	struct address adrs = address_of(WOTS_HASH, key_pair);

	begin_t(hashes, address_of(WOTS_PK, key_pair));
	for (unsigned first = 0, count; (count = side_by_side(wots.len - first)); first += count) {
		uint8_t *tmp = room_for_values(&hashes->queue, count * n);

		wots_sk_gen(hashes, key_pair, first, count, tmp);
		for (unsigned i = first; i < first + count; i++, tmp += n) {
			set_chain_address(&adrs, (uint8_t)i);
			chain(hashes, tmp, 0, all_steps(wots), adrs, tmp);
		}
		keep_values(&hashes->queue, count * n);
		hashsoc_submit_jobs(&hashes->queue); /* here the lanes end together */
	}
	end_t(hashes, pk);
}

/* Algorithm 7. */
static HOT void wots_sign(struct hashes *hashes, const uint8_t *message, uint32_t key_pair, uint8_t *sig)
{
	const size_t n = hashes->set.n;
	const struct winternitz wots = hashes->set.wots;
	struct digits msg = digits_of(message, wots);
	struct address adrs = address_of(WOTS_HASH, key_pair);

	for (unsigned first = 0, count; (count = side_by_side(wots.len - first)); first += count) {
		uint8_t *sk = hashes->queue.values;

		wots_sk_gen(hashes, key_pair, first, count, sk);
		for (unsigned i = first; i < first + count; i++, sk += n, sig += n) {
			set_chain_address(&adrs, (uint8_t)i);
			chain(hashes, sk, 0, digit(&msg, i), adrs, sig);
		}
	}
}

/* Algorithm 8. */
static HOT void wots_pk_from_sig(struct hashes *hashes, const uint8_t *sig, const uint8_t *message, uint32_t key_pair,
				 uint8_t *pk)
{
	const size_t n = hashes->set.n;
	const struct winternitz wots = hashes->set.wots;
	struct digits msg = digits_of(message, wots);
	struct address adrs = address_of(WOTS_HASH, key_pair);

	begin_t(hashes, address_of(WOTS_PK, key_pair));
	for (unsigned i = 0; i < wots.len; i++, sig += n) {
		const uint8_t start = digit(&msg, i);

		set_chain_address(&adrs, (uint8_t)i);
		chain(hashes, sig, start, all_steps(wots) - start, adrs, room_for_values(&hashes->queue, n));
		keep_values(&hashes->queue, n);
	}
	end_t(hashes, pk);
}

/* Authentication paths, in XMSS and in FORS */

struct path {
	uint32_t leaf; /* its tree index */
	const uint8_t *auth;
};

/*
 * The loop that ends Algorithms 11 and 17, for `count` trees. Each has three values of `room`, with its leaf in the
 * middle, so that a sibling can go on either side. Afterwards `room` starts with the roots.
 */
static HOT void roots_from_paths(struct hashes *hashes, struct address adrs, unsigned height, const struct path *paths,
				 unsigned count, uint8_t *room)
{
	const size_t n = hashes->set.n;

	for (unsigned j = 0; j < height; j++) {
		uint8_t *node = room + n;

		for (unsigned i = 0; i < count; i++, node += 3 * n)
			queue_copy(&hashes->queue, paths[i].auth + j * n, (paths[i].leaf >> j) % 2 ? node - n : node + n);
		node = room + n;
		set_tree_height(&adrs, (uint8_t)(j + 1));
		for (unsigned i = 0; i < count; i++, node += 3 * n) {
			const uint32_t index = paths[i].leaf >> j;

			set_tree_index(&adrs, index / 2);
			h(hashes, adrs, index % 2 ? node - n : node, j + 1 < height ? node : room + i * n);
		}
	}
}

/* XMSS (section 6) */

/* Algorithm 9. `node` has room for z + 1 values. */
static HOT void xmss_node(struct hashes *hashes, uint32_t i, unsigned z, uint8_t *node)
{
	struct address adrs = address_of(TREE, 0);

	if (hashes->queue.error)
		return;
	if (z == 0) {
		wots_pk_gen(hashes, i, node);
		return;
	}
	xmss_node(hashes, 2 * i, z - 1, node);
	xmss_node(hashes, 2 * i + 1, z - 1, node + hashes->set.n);
	set_tree_height(&adrs, (uint8_t)z);
	set_tree_index(&adrs, i);
	h(hashes, adrs, node, node);
}

/* Algorithm 10. `room` is for h' values. */
static HOT void xmss_sign(struct hashes *hashes, const uint8_t *message, uint32_t idx, uint8_t *room, uint8_t *sig)
{
	const struct parameters *const set = &hashes->set;
	uint8_t *const auth = sig + set->wots.len * set->n;

	for (unsigned j = 0; j < set->h_prime; j++) {
		xmss_node(hashes, idx >> j ^ 1, j, room);
		queue_copy(&hashes->queue, room, auth + j * set->n);
	}
	wots_sign(hashes, message, idx, sig);
}

/* Algorithm 11. `node` has room for three values. Its first is the message, and afterwards the root. */
static HOT int xmss_pk_from_sig(struct hashes *hashes, uint32_t idx, const uint8_t *sig, uint8_t *node)
{
	const struct parameters *const set = &hashes->set;
	const struct path path = {idx, sig + set->wots.len * set->n};

	wots_pk_from_sig(hashes, sig, node, idx, node + set->n);
	roots_from_paths(hashes, address_of(TREE, 0), set->h_prime, &path, 1, node);
	return hashsoc_await(&hashes->queue, node, set->n);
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
static int ht_sign(struct hashes *hashes, uint8_t *node, struct position idx, uint8_t *sig)
{
	const struct parameters *const set = &hashes->set;
	_Alignas(8) uint8_t room[MOST_H_PRIME * MOST_VALUE_BYTES];
	int error = 0;

	for (unsigned j = 0; j < set->d && !error; j++, sig += xmss_signature_bytes(set)) {
		hashsoc_set_layer_and_tree(hashes, j, idx.tree);
		xmss_sign(hashes, node, idx.leaf, room, sig);
		error = xmss_pk_from_sig(hashes, idx.leaf, sig, node);
		idx = position_above(idx, set->h_prime);
	}
	return error;
}

/* Algorithm 13, with `node` as for xmss_pk_from_sig(). */
static HOT int ht_verify(struct hashes *hashes, uint8_t *node, const uint8_t *sig, struct position idx,
			 const uint8_t *pk_root)
{
	const struct parameters *const set = &hashes->set;
	int error = 0;

	for (unsigned j = 0; j < set->d && !error; j++, sig += xmss_signature_bytes(set)) {
		hashsoc_set_layer_and_tree(hashes, j, idx.tree);
		error = xmss_pk_from_sig(hashes, idx.leaf, sig, node);
		idx = position_above(idx, set->h_prime);
	}
	return error ? error : memcmp(node, pk_root, set->n) ? -EBADMSG : 0;
}

/* FORS (section 8) */

/* Algorithm 14. */
ALWAYS_INLINED void fors_sk_gen(struct hashes *hashes, uint32_t key_pair, uint32_t idx, uint8_t *sk)
{
	struct address adrs = address_of(FORS_PRF, key_pair);

	set_tree_index(&adrs, idx);
	prf(hashes, adrs, sk);
}

/* Algorithm 15 for a small tree, without its recursion. `nodes` has room for all the leaves. */
OUT_OF_LINE void fors_node_by_levels(struct hashes *hashes, uint32_t key_pair, uint32_t i, unsigned z, uint8_t *nodes)
{
	const size_t n = hashes->set.n;
	struct address adrs = address_of(FORS_TREE, key_pair);
	uint32_t first = i << z, count = 1u << z;

	for (uint32_t j = 0; j < count; j++)
		fors_sk_gen(hashes, key_pair, first + j, nodes + j * n);
	for (uint32_t j = 0; j < count; j++) {
		set_tree_index(&adrs, first + j);
		f(hashes, adrs, nodes + j * n, nodes + j * n);
	}
	for (uint8_t height = 1; first /= 2, count /= 2; height++) {
		set_tree_height(&adrs, height);
		for (uint32_t j = 0; j < count; j++) {
			set_tree_index(&adrs, first + j);
			h(hashes, adrs, nodes + 2 * j * n, nodes + j * n);
		}
	}
}

_Static_assert((MOST_A - LEVELLED_HEIGHT + (1 << LEVELLED_HEIGHT)) * MOST_VALUE_BYTES <= ROOM_BYTES, "fors_node's room");

/* Algorithm 15. `node` has room for the leaves of a small tree, and a value for each level above that. */
static void fors_node(struct hashes *hashes, uint32_t key_pair, uint32_t i, unsigned z, uint8_t *node)
{
	if (hashes->queue.error)
		return;
	if (z <= LEVELLED_HEIGHT) {
		fors_node_by_levels(hashes, key_pair, i, z, node);
		return;
	}
	fors_node(hashes, key_pair, 2 * i, z - 1, node);
	fors_node(hashes, key_pair, 2 * i + 1, z - 1, node + hashes->set.n);

	struct address adrs = address_of(FORS_TREE, key_pair);

	set_tree_height(&adrs, (uint8_t)z);
	set_tree_index(&adrs, i);
	h(hashes, adrs, node, node);
}

/* Algorithm 16. */
static void fors_sign(struct hashes *hashes, const uint8_t *md, uint32_t key_pair, uint8_t *sig)
{
	const struct parameters *const set = &hashes->set;
	struct base_2b indices = {.x = md};

	for (uint32_t i = 0; i < set->k; i++) {
		const uint32_t leaf = i << set->a | next_integer(&indices, set->a);

		fors_sk_gen(hashes, key_pair, leaf, sig);
		sig += set->n;
		for (unsigned j = 0; j < set->a; j++, sig += set->n) {
			fors_node(hashes, key_pair, leaf >> j ^ 1, j, hashes->queue.values);
			queue_copy(&hashes->queue, hashes->queue.values, sig);
		}
	}
}

/* Algorithm 17. */
static int fors_pk_from_sig(struct hashes *hashes, const uint8_t *sig, const uint8_t *md, uint32_t key_pair, uint8_t *pk)
{
	const size_t n = hashes->set.n;
	const unsigned a = hashes->set.a, k = hashes->set.k;
	struct base_2b indices = {.x = md};
	struct address adrs = address_of(FORS_TREE, key_pair);

	begin_t(hashes, address_of(FORS_ROOTS, key_pair));
	for (unsigned first = 0, count; (count = side_by_side(k - first)); first += count) {
		uint8_t *const room = room_for_values(&hashes->queue, count * 3 * n);
		struct path paths[SIDE_BY_SIDE];

		for (unsigned i = 0; i < count; i++, sig += (1 + a) * n) {
			paths[i] = (struct path){(first + i) << a | next_integer(&indices, a), sig + n};
			set_tree_index(&adrs, paths[i].leaf);
			f(hashes, adrs, sig, room + (3 * i + 1) * n);
		}
		roots_from_paths(hashes, adrs, a, paths, count, room);
		keep_values(&hashes->queue, count * n);
	}
	end_t(hashes, pk);
	return hashsoc_await(&hashes->queue, pk, n);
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
	int error = hashsoc_seed_hashes(&hashes, set, engine, sk_seed, pk_seed);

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

/* Algorithm 19 from line 6 on. Its frame is apart, so that its state and PRF_msg's need not be on the stack at once. */
OUT_OF_LINE int sign_digest(const struct parameters *set, enum hashsoc_engine engine, const uint8_t *digest,
			    const uint8_t *secret_key, uint8_t *sig_fors)
{
	const size_t n = set->n;
	const uint8_t *const sk_seed = secret_key, *const pk_seed = secret_key + 2 * n, *const pk_root = pk_seed + n;
	const struct position idx = position_in(digest, set);
	_Alignas(8) uint8_t node[3 * MOST_VALUE_BYTES];
	struct hashes hashes;
	int error = hashsoc_seed_hashes(&hashes, set, engine, sk_seed, pk_seed);

	if (error)
		return error;
	hashsoc_set_layer_and_tree(&hashes, 0, idx.tree);
	fors_sign(&hashes, digest, idx.leaf, sig_fors);
	if ((error = fors_pk_from_sig(&hashes, sig_fors, digest, idx.leaf, node)) ||
	    (error = ht_sign(&hashes, node, idx, sig_fors + fors_signature_bytes(set))) ||
	    (error = hashsoc_await(&hashes.queue, sig_fors, signature_bytes_of(set) - n)))
		return error;
	return memcmp(node, pk_root, n) ? -EINVAL : 0; /* a damaged key, or one of another set */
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
	int error;

	if ((error = hashsoc_h_msg(set, engine, r, public_key, message, digest)) ||
	    (error = hashsoc_seed_hashes(&hashes, set, engine, NULL, pk_seed)))
		return error;

	const struct position idx = position_in((const uint8_t *)digest, set);

	hashsoc_set_layer_and_tree(&hashes, 0, idx.tree);
	if ((error = fors_pk_from_sig(&hashes, sig_fors, (const uint8_t *)digest, idx.leaf, node)))
		return error;
	return ht_verify(&hashes, node, sig_fors + fors_signature_bytes(set), idx, pk_root);
}
