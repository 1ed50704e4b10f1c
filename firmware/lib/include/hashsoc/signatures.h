/*
 * Hash-based signatures, on either engine: SLH-DSA's keys, signing and verification, and verification of LMS.
 *
 * Keys and signatures may be anything: nothing outside the given ranges is read. No buffer may be changed during a call.
 * Only a result of 0 means that a signature is valid. Besides the errors of <hashsoc/hashsoc.h>:
 *
 *   -EBADMSG  the signature is malformed, or is not this key's for this message
 *   -EINVAL   the key is malformed, a size is not the set's, or the parameter set is unknown
 *   -ENOTSUP  this build lacks the engine for a hash that the parameter set uses, or the set is for verification only
 */
#ifndef HASHSOC_SIGNATURES_H
#define HASHSOC_SIGNATURES_H

#include <hashsoc/hashsoc.h>

#ifdef __cplusplus
extern "C" {
#endif

/* No call needs a heap, or more than 8 KiB of stack. */
#define HASHSOC_SIGNATURE_STACK_BYTES 8192

/** HSS/LMS, RFC 8554 and SP 800-208. An HSS key takes an HSS signature, and a bare LMS key a bare LMS signature. */
int hashsoc_lms_verify(enum hashsoc_engine engine, const void *public_key, size_t key_bytes, const void *message,
		       size_t message_bytes, const void *signature, size_t signature_bytes);

/*
 * SLH-DSA, FIPS 205. `parameter_set` is the standard's name in any case, such as "SLH-DSA-SHAKE-128s". The sets of the
 * draft SP 800-230, such as "SLH-DSA-SHA2-128-24", only verify, and will follow any change to that draft. A context has
 * up to 255 bytes.
 */

/** In bytes. */
struct hashsoc_slh_dsa_sizes {
	size_t seed, secret_key, public_key, random, signature;
};

/** All are 0 if the set is unknown. */
struct hashsoc_slh_dsa_sizes hashsoc_slh_dsa_sizes_of(const char *parameter_set);

/**
 * `seed` is SK.seed, SK.prf and PK.seed, from the caller's own source of entropy. The second half of the secret key is
 * the public key. If it fails, it writes nothing.
 */
int hashsoc_slh_dsa_keygen(const char *parameter_set, enum hashsoc_engine engine, const void *seed, size_t seed_bytes,
			   void *secret_key, size_t key_bytes);

/**
 * The pure form. `random` is fresh bytes for each signature, or none for the deterministic variant. If it fails, it
 * leaves no part of a signature: the buffer is untouched, or all zeros.
 */
int hashsoc_slh_dsa_sign(const char *parameter_set, enum hashsoc_engine engine, const void *secret_key,
			 size_t key_bytes, const void *message, size_t message_bytes, const void *context,
			 size_t context_bytes, const void *random, size_t random_bytes, void *signature,
			 size_t signature_bytes);

int hashsoc_slh_dsa_verify(const char *parameter_set, enum hashsoc_engine engine, const void *public_key,
			   size_t key_bytes, const void *message, size_t message_bytes, const void *context,
			   size_t context_bytes, const void *signature, size_t signature_bytes);

/**
 * The pre-hash form, HashSLH-DSA, for a message that the caller has hashed. `hash` is any of SHA-2 and SHA-3, shake128
 * or shake256, and `digest_bytes` is hash->digest_bytes. A signature of one form is not valid in the other.
 */
int hashsoc_slh_dsa_sign_digest(const char *parameter_set, enum hashsoc_engine engine, const void *secret_key,
				size_t key_bytes, const struct hashsoc_algorithm *hash, const void *digest,
				size_t digest_bytes, const void *context, size_t context_bytes, const void *random,
				size_t random_bytes, void *signature, size_t signature_bytes);

int hashsoc_slh_dsa_verify_digest(const char *parameter_set, enum hashsoc_engine engine, const void *public_key,
				  size_t key_bytes, const struct hashsoc_algorithm *hash, const void *digest,
				  size_t digest_bytes, const void *context, size_t context_bytes, const void *signature,
				  size_t signature_bytes);

#ifdef __cplusplus
}
#endif

#endif
