/* SLH-DSA verification (FIPS 205). The names are the standard's. */
#include "hash_based.h"

#include <hashsoc/signatures.h>
#include <string.h>

#define LG_W 4
#define MOST_CONTEXT_BYTES 255

enum address_type { WOTS_HASH, WOTS_PK, TREE, FORS_TREE, FORS_ROOTS };

struct parameters {
	const char *name;
	bool sha2;
	uint8_t n, d, h_prime, a, k, m;
};

#define BOTH_HASHES(size, ...) {"SLH-DSA-SHA2-" size, true, __VA_ARGS__}, {"SLH-DSA-SHAKE-" size, false, __VA_ARGS__}

/* Table 2. */
static const struct parameters parameter_sets[] = {
	BOTH_HASHES("128s", 16, 7, 9, 12, 14, 30), BOTH_HASHES("128f", 16, 22, 3, 6, 33, 34),
	BOTH_HASHES("192s", 24, 7, 9, 14, 17, 39), BOTH_HASHES("192f", 24, 22, 3, 8, 33, 42),
	BOTH_HASHES("256s", 32, 8, 8, 14, 22, 47), BOTH_HASHES("256f", 32, 17, 4, 9, 35, 49),
};

struct verifier {
	const struct parameters *set;
	struct hashsoc_context f, h; /* F's hash, and that of H and T, after PK.seed */
	struct hashsoc_context t;    /* a T that is under way */
	uint32_t layer, key_pair;
	uint64_t tree;
	const uint8_t *signature; /* what is left of it */
	_Alignas(8) uint8_t node[MOST_VALUE_BYTES];
	struct hashsoc_chains chains;
};

/* The last two words of an address. */
static HOT void write_label(uint8_t *label, uint32_t first, uint32_t second)
{
	put_be32(label, first);
	put_be32(label + 4, second);
}

static const struct hashsoc_node_label label = {8, write_label};
static const struct hashsoc_winternitz wots_plus = {LG_W, .label_bytes = 8, .index_offset = 2};

/* The words before those. SHA-2 has them compressed (section 11.2), after a block of its own for the seed. */
static HOT const struct hashsoc_context *addressed(const struct verifier *v, struct hashsoc_context *hash,
						   enum address_type type)
{
	const uint32_t key_pair = type == TREE ? 0 : v->key_pair;

	if (v->set->sha2) {
		uint8_t *const address = room_after(hash, 0, 14);

		address[0] = (uint8_t)v->layer;
		write_label(address + 1, (uint32_t)(v->tree >> 32), (uint32_t)v->tree);
		address[9] = (uint8_t)type;
		put_be32(address + 10, key_pair);
	} else {
		uint8_t *const address = room_after(hash, v->set->n, 24);

		write_label(address, v->layer, 0);
		write_label(address + 8, (uint32_t)(v->tree >> 32), (uint32_t)v->tree);
		write_label(address + 16, type, key_pair);
	}
	return hash;
}

static HOT void begin_t(struct verifier *v, enum address_type type)
{
	hashsoc_copy(&v->t, addressed(v, &v->h, type));
	write_label(room_after(&v->t, v->t.position, label.bytes), 0, 0);
}

static int seed(struct hashsoc_context *hash, const struct hashsoc_algorithm *algorithm, enum hashsoc_engine engine,
		const struct parameters *set, const uint8_t *pk_seed)
{
	int error = begin_hash(hash, algorithm, engine);

	if (error)
		return error;
	memcpy(room_after(hash, 0, set->n), pk_seed, set->n);
	if (!set->sha2)
		return 0;
	memset(room_after(hash, set->n, algorithm->block_bytes - set->n), 0, algorithm->block_bytes - set->n);
	return hashsoc_flush(hash);
}

static const uint8_t *take_values(struct verifier *v, size_t count)
{
	const uint8_t *const values = v->signature;

	v->signature += count * v->set->n;
	return values;
}

/* H_msg of the parts, which start with R and PK.seed. `digest` has room for 64 bytes. */
static int hash_message(struct verifier *v, const struct hashsoc_segment *parts, size_t count, uint8_t *digest)
{
	const struct hashsoc_algorithm *algorithm = v->h.algorithm;
	const size_t n = v->set->n, inner_bytes = algorithm->digest_bytes;
	int error = hashsoc_init(&v->t, algorithm, v->h.engine);

	if (!v->set->sha2) {
		for (size_t i = 0; i < count && !error; i++)
			error = hashsoc_update(&v->t, parts[i].data, parts[i].size);
		return error ? error : hash_after(&v->t, NULL, 0, digest, v->set->m);
	}

	/* MGF1 of R, PK.seed and the parts' digest. */
	_Alignas(8) uint8_t input[2 * MOST_VALUE_BYTES + HASHSOC_MAX_DIGEST_BYTES + 4];

	memcpy(input, parts[0].data, n);
	memcpy(input + n, parts[1].data, n);
	error = hashsoc_hash_segments(algorithm, v->h.engine, parts, count, input + 2 * n);
	for (uint32_t counter = 0; !error && counter * inner_bytes < v->set->m; counter++) {
		put_be32(input + 2 * n + inner_bytes, counter);
		error = hash_after(&v->t, input, 2 * n + inner_bytes + 4, digest + counter * inner_bytes, inner_bytes);
	}
	return error;
}

/* `count` bits, first one highest, that end before bit `end`. They span at most 8 bytes. */
static uint64_t bits_before(const uint8_t *bytes, size_t end, size_t count)
{
	uint64_t bits = 0;

	for (size_t byte = (end - count) / 8; 8 * byte < end; byte++)
		bits = bits << 8 | bytes[byte];
	return bits >> -end % 8 & UINT64_MAX >> (64 - count);
}

/* Algorithm 17. */
static int fors_key(struct verifier *v, const uint8_t *md)
{
	const size_t n = v->set->n, a = v->set->a;
	int error = 0;

	begin_t(v, FORS_ROOTS);
	addressed(v, &v->f, FORS_TREE);
	addressed(v, &v->h, FORS_TREE);
	for (uint32_t i = 0; i < v->set->k && !error; i++) {
		const uint32_t index = i << a | (uint32_t)bits_before(md, (i + 1) * a, a);
		_Alignas(8) uint8_t leaf[MOST_LABEL_BYTES + MOST_VALUE_BYTES];

		write_label(leaf, 0, index);
		memcpy(leaf + label.bytes, take_values(v, 1), n);
		if (!(error = hash_after(&v->f, leaf, label.bytes + n, v->node, n)) &&
		    !(error = hashsoc_merkle_root(&v->h, &label, index, v->set->a, take_values(v, a), v->node, n)))
			error = hashsoc_update(&v->t, v->node, n);
	}
	return error ? error : hash_after(&v->t, NULL, 0, v->node, n);
}

/* Algorithm 11. */
static int xmss_root(struct verifier *v)
{
	const size_t n = v->set->n;
	const uint8_t *const wots = take_values(v, hashsoc_chain_count(n, LG_W));
	const uint8_t *const path = take_values(v, v->set->h_prime);

	begin_t(v, WOTS_PK);
	addressed(v, &v->f, WOTS_HASH);

	int error = hashsoc_winternitz_key(&v->chains, &v->t, wots, v->node, n);

	if (error)
		return error;
	return hashsoc_merkle_root(addressed(v, &v->h, TREE), &label, v->key_pair, v->set->h_prime, path, v->node, n);
}

/* Algorithm 20, from the message's digest on. */
static HOT __attribute__((noinline)) int root_of(struct verifier *v, const uint8_t *digest)
{
	const struct parameters *set = v->set;
	const size_t tree_bits = (size_t)(set->d - 1) * set->h_prime;
	const size_t md_end = ((size_t)set->k * set->a + 7) / 8 * 8, tree_end = md_end + (tree_bits + 7) / 8 * 8;

	begin_chains(&v->chains, &wots_plus, &v->f);
	v->layer = 0;
	v->tree = bits_before(digest, tree_end, tree_bits);
	v->key_pair = (uint32_t)bits_before(digest, 8 * (size_t)set->m, set->h_prime);

	int error = fors_key(v, digest);

	for (; v->layer < set->d && !error; v->layer++) {
		error = xmss_root(v);
		v->key_pair = (uint32_t)v->tree & ((1u << set->h_prime) - 1);
		v->tree >>= set->h_prime;
	}
	return error;
}

static const struct parameters *find_set(const char *name)
{
	for (size_t i = 0; name && i < sizeof(parameter_sets) / sizeof(*parameter_sets); i++) {
		if (strcmp(name, parameter_sets[i].name) == 0)
			return &parameter_sets[i];
	}
	return NULL;
}

int hashsoc_slh_dsa_verify(const char *parameter_set, enum hashsoc_engine engine, const void *public_key,
			   size_t key_bytes, const void *message, size_t message_bytes, const void *context,
			   size_t context_bytes, const void *signature, size_t signature_bytes)
{
	const struct parameters *set = find_set(parameter_set);

	if (!set || key_bytes != 2u * set->n || context_bytes > MOST_CONTEXT_BYTES)
		return -EINVAL;
	if (!hashsoc_readable(public_key, key_bytes) || !hashsoc_readable(message, message_bytes) ||
	    !hashsoc_readable(context, context_bytes) || !hashsoc_readable(signature, signature_bytes))
		return -EFAULT;

	const size_t n = set->n, len = hashsoc_chain_count(n, LG_W);

	if (signature_bytes != n * (1 + set->k * (1u + set->a) + set->d * (len + set->h_prime)))
		return -EBADMSG;

	struct verifier v;
	const struct hashsoc_algorithm *f = set->sha2 ? &hashsoc_sha256 : &hashsoc_shake256;
	const uint8_t pure[] = {0, (uint8_t)context_bytes};
	const struct hashsoc_segment parts[] = {
		{signature, n}, {public_key, key_bytes}, {pure, sizeof(pure)}, {context, context_bytes},
		{message, message_bytes},
	};
	_Alignas(8) uint8_t digest[HASHSOC_MAX_DIGEST_BYTES];
	int error;

	v.set = set;
	v.signature = (const uint8_t *)signature + n;
	if ((error = seed(&v.f, f, engine, set, public_key)) ||
	    (error = seed(&v.h, set->sha2 && n > 16 ? &hashsoc_sha512 : f, engine, set, public_key)) ||
	    (error = hash_message(&v, parts, sizeof(parts) / sizeof(*parts), digest)) || (error = root_of(&v, digest)))
		return error;
	return memcmp(v.node, (const uint8_t *)public_key + n, n) ? -EBADMSG : 0;
}
