/* The public calls of SLH-DSA: their checks, and the external functions of FIPS 205, section 10. */
#include "slh_dsa.h"
#include "software.h"

#include <hashsoc/signatures.h>
#include <string.h>

#define MOST_CONTEXT_BYTES 255

enum form { PURE, PRE_HASH };

/* M', and the bytes that it has besides the caller's. */
struct framed_message {
	struct message message;
	uint8_t header[2], oid[11];
};

/* Algorithms 22 and 24. */
static int frame(struct framed_message *framed, const void *message, size_t message_bytes, const void *context,
		 size_t context_bytes)
{
	if (context_bytes > MOST_CONTEXT_BYTES)
		return -EINVAL;
	framed->header[0] = PURE;
	framed->header[1] = (uint8_t)context_bytes;
	framed->message = (struct message){{
		{framed->header, sizeof(framed->header)}, {context, context_bytes}, {framed->oid, 0},
		{message, message_bytes},
	}};
	return hashsoc_readable(message, message_bytes) && hashsoc_readable(context, context_bytes) ? 0 : -EFAULT;
}

/* The last number of a hash's object identifier under 2.16.840.1.101.3.4.2, or 0 if it has none. */
static uint8_t number_of(const struct hashsoc_algorithm *hash)
{
	static const char *const in_order[] = {
		"sha256",   "sha384",   "sha512",   "sha224",   "sha512-224", "sha512-256",
		"sha3-224", "sha3-256", "sha3-384", "sha3-512", "shake128",   "shake256",
	};
	uint8_t number = sizeof(in_order) / sizeof(*in_order);

	while (number && strcmp(hash->name, in_order[number - 1]))
		number--;
	return number;
}

/* Algorithms 23 and 25. */
static int frame_digest(struct framed_message *framed, const struct hashsoc_algorithm *hash, const void *digest,
			size_t digest_bytes, const void *context, size_t context_bytes)
{
	const uint8_t oid[] = {0x06, 0x09, 0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x02, hash ? number_of(hash) : 0};

	if (oid[sizeof(oid) - 1] == 0 || digest_bytes != hash->digest_bytes)
		return -EINVAL;

	const int error = frame(framed, digest, digest_bytes, context, context_bytes);

	framed->header[0] = PRE_HASH;
	framed->message.parts[2] = (struct hashsoc_segment){memcpy(framed->oid, oid, sizeof(oid)), sizeof(oid)};
	return error;
}

static int find_set(const char *name, enum hashsoc_engine engine, struct parameters *set)
{
	if (!hashsoc_find_parameters(name, set))
		return -EINVAL;

	const int error = check_hash(set->f_hash, engine);

	return error ? error : check_hash(set->h_hash, engine);
}

/* A draft set's key would take the engine minutes, and each signature as long again. */
static int find_set_that_signs(const char *name, enum hashsoc_engine engine, struct parameters *set)
{
	const int error = find_set(name, engine, set);

	return error ? error : set->draft ? -ENOTSUP : 0;
}

int hashsoc_slh_dsa_keygen(const char *parameter_set, enum hashsoc_engine engine, const void *seed, size_t seed_bytes,
			   void *secret_key, size_t key_bytes)
{
	struct parameters set;
	int error = find_set_that_signs(parameter_set, engine, &set);

	if (error)
		return error;
	if (seed_bytes != 3 * set.n || key_bytes != 4 * set.n)
		return -EINVAL;
	if (check_ranges(seed, seed_bytes, secret_key, key_bytes))
		return -EFAULT;
	error = hashsoc_slh_keygen_internal(&set, engine, seed, secret_key);
	hashsoc_wipe_stack(secret_stack_bytes(engine));
	return error;
}

static int sign(const char *parameter_set, enum hashsoc_engine engine, const void *secret_key, size_t key_bytes,
		const struct message *message, const void *random, size_t random_bytes, void *signature,
		size_t signature_bytes)
{
	struct parameters set;
	int error = find_set_that_signs(parameter_set, engine, &set);

	if (error)
		return error;
	if (key_bytes != 4 * set.n || (random_bytes && random_bytes != set.n) ||
	    signature_bytes != signature_bytes_of(&set))
		return -EINVAL;
	if (check_ranges(secret_key, key_bytes, signature, signature_bytes) || !hashsoc_readable(random, random_bytes))
		return -EFAULT;
	if (overlapping(secret_key, key_bytes, signature, signature_bytes))
		return -EINVAL;
	error = hashsoc_slh_sign_internal(&set, engine, message, secret_key, random_bytes ? random : NULL, signature);
	if (error)
		hashsoc_wipe(signature, signature_bytes);
	hashsoc_wipe_stack(secret_stack_bytes(engine));
	return error;
}

static int verify(const char *parameter_set, enum hashsoc_engine engine, const void *public_key, size_t key_bytes,
		  const struct message *message, const void *signature, size_t signature_bytes)
{
	struct parameters set;
	const int error = find_set(parameter_set, engine, &set);

	if (error)
		return error;
	if (key_bytes != 2 * set.n)
		return -EINVAL;
	if (!hashsoc_readable(public_key, key_bytes) || !hashsoc_readable(signature, signature_bytes))
		return -EFAULT;
	if (signature_bytes != signature_bytes_of(&set))
		return -EBADMSG;
	return hashsoc_slh_verify_internal(&set, engine, message, signature, public_key);
}

int hashsoc_slh_dsa_sign(const char *parameter_set, enum hashsoc_engine engine, const void *secret_key,
			 size_t key_bytes, const void *message, size_t message_bytes, const void *context,
			 size_t context_bytes, const void *random, size_t random_bytes, void *signature,
			 size_t signature_bytes)
{
	struct framed_message framed;
	const int error = frame(&framed, message, message_bytes, context, context_bytes);

	if (error)
		return error;
	return sign(parameter_set, engine, secret_key, key_bytes, &framed.message, random, random_bytes, signature,
		    signature_bytes);
}

int hashsoc_slh_dsa_sign_digest(const char *parameter_set, enum hashsoc_engine engine, const void *secret_key,
				size_t key_bytes, const struct hashsoc_algorithm *hash, const void *digest,
				size_t digest_bytes, const void *context, size_t context_bytes, const void *random,
				size_t random_bytes, void *signature, size_t signature_bytes)
{
	struct framed_message framed;
	const int error = frame_digest(&framed, hash, digest, digest_bytes, context, context_bytes);

	if (error)
		return error;
	return sign(parameter_set, engine, secret_key, key_bytes, &framed.message, random, random_bytes, signature,
		    signature_bytes);
}

int hashsoc_slh_dsa_verify(const char *parameter_set, enum hashsoc_engine engine, const void *public_key,
			   size_t key_bytes, const void *message, size_t message_bytes, const void *context,
			   size_t context_bytes, const void *signature, size_t signature_bytes)
{
	struct framed_message framed;
	const int error = frame(&framed, message, message_bytes, context, context_bytes);

	if (error)
		return error;
	return verify(parameter_set, engine, public_key, key_bytes, &framed.message, signature, signature_bytes);
}

int hashsoc_slh_dsa_verify_digest(const char *parameter_set, enum hashsoc_engine engine, const void *public_key,
				  size_t key_bytes, const struct hashsoc_algorithm *hash, const void *digest,
				  size_t digest_bytes, const void *context, size_t context_bytes, const void *signature,
				  size_t signature_bytes)
{
	struct framed_message framed;
	const int error = frame_digest(&framed, hash, digest, digest_bytes, context, context_bytes);

	if (error)
		return error;
	return verify(parameter_set, engine, public_key, key_bytes, &framed.message, signature, signature_bytes);
}
