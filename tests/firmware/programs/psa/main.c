/* Calls of PSA. Each line has a hash, a case, a status, whether the engine ran a job, and any output. */
#include <hashsoc/soc.h>
#include <mbedtls/md.h>
#include <mbedtls/psa_util.h>
#include <psa/crypto.h>
#include <stdio.h>
#include <string.h>

#define OUTPUT output, sizeof(output), &length
#define NO_MEMORY ((const uint8_t *)0x70000000)
#define ROOM(type) (sizeof(type) / 8 * 2 + 3) /* in words, so that the second of an array is aligned to 4 only */

static const struct {
	const char *name;
	psa_algorithm_t alg;
} hashes[] = {
	{"sha256", PSA_ALG_SHA_256},	{"sha224", PSA_ALG_SHA_224},	{"sha3_224", PSA_ALG_SHA3_224},
	{"sha3_256", PSA_ALG_SHA3_256}, {"sha3_384", PSA_ALG_SHA3_384}, {"sha3_512", PSA_ALG_SHA3_512},
	{"sha384", PSA_ALG_SHA_384},	{"sha512", PSA_ALG_SHA_512},	{"sha1", PSA_ALG_SHA_1},
}, *hash;

static uint8_t message[300], output[PSA_HASH_MAX_SIZE];
static size_t length;

static void report(const char *name, psa_status_t status)
{
	printf("%s %s %d %u ", hash->name, name, (int)status, (unsigned)HASHSOC_CSR_HASH_EV_PENDING);
	HASHSOC_CSR_HASH_EV_PENDING = 1;
	for (size_t i = 0; !status && i < length; i++) {
		putchar("0123456789abcdef"[output[i] >> 4]);
		putchar("0123456789abcdef"[output[i] & 15]);
	}
	putchar('\n');
	length = 0;
}

static psa_key_id_t key_for(psa_algorithm_t alg, size_t size)
{
	static psa_key_id_t key;
	psa_key_attributes_t attributes = PSA_KEY_ATTRIBUTES_INIT;

	psa_destroy_key(key);
	psa_set_key_type(&attributes, PSA_KEY_TYPE_HMAC);
	psa_set_key_usage_flags(&attributes, PSA_KEY_USAGE_SIGN_MESSAGE | PSA_KEY_USAGE_VERIFY_MESSAGE);
	psa_set_key_algorithm(&attributes, alg);
	psa_import_key(&attributes, message + 7, size, &key);
	return key;
}

static void hash_in_one_call(void)
{
	const size_t size = PSA_HASH_LENGTH(hash->alg);

	report("empty", psa_hash_compute(hash->alg, NULL, 0, OUTPUT));
	report("unaligned", psa_hash_compute(hash->alg, message + 1, 150, OUTPUT));
	report("compare", psa_hash_compare(hash->alg, message + 1, 150, output, size));
	report("no-room", psa_hash_compute(hash->alg, message, 1, output, size - 1, &length));
	memcpy(output, message, sizeof(output));
	report("in-place", psa_hash_compute(hash->alg, output, sizeof(output), OUTPUT));
}

static void hash_in_parts(void)
{
	static _Alignas(8) uint32_t places[2][ROOM(psa_hash_operation_t)];
	psa_hash_operation_t *const first = (void *)places[0], *const second = (void *)places[1];

	psa_hash_setup(first, hash->alg);
	psa_hash_update(first, message, 3);
	psa_hash_update(first, message + 3, 147);
	psa_hash_clone(first, second);
	report("parts", psa_hash_finish(first, OUTPUT));
	report("ended", psa_hash_update(first, message, 1));
	psa_hash_update(second, message + 150, 10);
	report("clone", psa_hash_finish(second, OUTPUT));
	psa_hash_setup(first, hash->alg);
	report("parts-no-room", psa_hash_finish(first, output, PSA_HASH_LENGTH(hash->alg) - 1, &length));
}

static void hmac(void)
{
	static _Alignas(8) uint32_t places[2][ROOM(psa_mac_operation_t)];
	const size_t block = PSA_HASH_BLOCK_LENGTH(hash->alg);
	const psa_algorithm_t full = PSA_ALG_HMAC(hash->alg), truncated = PSA_ALG_TRUNCATED_MAC(full, 10);

	for (int longer = 0; longer < 2; longer++) {
		psa_mac_operation_t *const mac = (void *)places[longer];
		const psa_key_id_t key = key_for(full, block + longer);

		report(longer ? "hmac-long-key" : "hmac", psa_mac_compute(key, full, message, 20, OUTPUT));
		psa_mac_sign_setup(mac, key, full);
		psa_destroy_key(key);
		psa_mac_update(mac, message, 1);
		psa_mac_update(mac, message + 1, 19);
		report(longer ? "hmac-parts-long-key" : "hmac-parts", psa_mac_sign_finish(mac, OUTPUT));
	}

	const psa_key_id_t key = key_for(truncated, 1);

	report("truncated", psa_mac_compute(key, truncated, NULL, 0, OUTPUT));
	for (int wrong = 0; wrong < 2; wrong++) {
		output[9] ^= wrong;
		psa_mac_verify_setup((void *)places[0], key, truncated);
		report(wrong ? "wrong-tag" : "right-tag", psa_mac_verify_finish((void *)places[0], output, 10));
	}
}

/* Mbed TLS's own code above the driver. */
static void built_on_it(void)
{
	psa_key_derivation_operation_t hkdf = PSA_KEY_DERIVATION_OPERATION_INIT;

	psa_key_derivation_setup(&hkdf, PSA_ALG_HKDF(hash->alg));
	psa_key_derivation_input_bytes(&hkdf, PSA_KEY_DERIVATION_INPUT_SECRET, message, 32);
	psa_key_derivation_input_bytes(&hkdf, PSA_KEY_DERIVATION_INPUT_INFO, message, 5);
	report("hkdf", psa_key_derivation_output_bytes(&hkdf, output, length = 20));
	psa_key_derivation_abort(&hkdf);
	length = PSA_HASH_LENGTH(hash->alg);
	report("md", mbedtls_md(mbedtls_md_info_from_type(mbedtls_md_type_from_psa_alg(hash->alg)), message, 9, output));
}

#ifndef WITHOUT_DRIVER
/* More than its algorithm and its sizes is a part of the key or of the message. */
static bool holds_secrets(const void *operation, size_t size)
{
	size_t left = 0;

	for (size_t i = 0; i < size; i++)
		left += ((const uint8_t *)operation)[i] != 0;
	return left > 6;
}

static void what_only_the_driver_does(void)
{
	static psa_hash_operation_t parts;
	static psa_mac_operation_t mac;
	const psa_algorithm_t alg = PSA_ALG_HMAC(hash->alg);
	const psa_key_id_t key = key_for(alg, 32);

	report("no-memory", psa_hash_compute(hash->alg, NO_MEMORY, 100, OUTPUT));
	report("hmac-no-memory", psa_mac_compute(key, alg, NO_MEMORY, 100, OUTPUT));
	psa_hash_setup(&parts, hash->alg);
	psa_hash_update(&parts, message, 100);
	psa_hash_abort(&parts);
	psa_mac_sign_setup(&mac, key, alg);
	psa_mac_update(&mac, message, 100);
	psa_mac_abort(&mac);
	report("left-by-abort", holds_secrets(&parts, sizeof(parts)) || holds_secrets(&mac, sizeof(mac)));
	psa_mac_sign_setup(&mac, key, alg);
	psa_mac_update(&mac, message, 100);
	psa_mac_sign_finish(&mac, OUTPUT);
	length = 0;
	report("left-by-finish", holds_secrets(&mac, sizeof(mac)));
	report("random", psa_generate_random(output, 1));
#ifdef HASHSOC_DRAM_ORIGIN
	report("dram", psa_hash_compute(hash->alg, (const uint8_t *)HASHSOC_DRAM_ORIGIN, 256 * 1024, OUTPUT));
#endif
}
#endif

int main(void)
{
	for (size_t i = 0; i < sizeof(message); i++)
		message[i] = (uint8_t)i;
	HASHSOC_CSR_HASH_EV_PENDING = 1;
	if (psa_crypto_init())
		return 1;
	for (hash = hashes; hash < hashes + sizeof(hashes) / sizeof(*hashes); hash++) {
		hash_in_one_call();
		hash_in_parts();
		hmac();
		built_on_it();
	}
#ifndef WITHOUT_DRIVER
	hash = hashes;
	what_only_the_driver_does();
#endif
	return 0;
}
