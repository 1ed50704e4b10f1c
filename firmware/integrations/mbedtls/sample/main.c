/* Hashes and authenticates through PSA alone. Nothing here knows of the engine. */
#include <psa/crypto.h>
#include <stdio.h>

static uint8_t message[4096], key_bytes[32];

static uint32_t cycles(void)
{
	uint32_t now;

	__asm__ volatile("csrr %0, mcycle" : "=r"(now) : : "memory");
	return now;
}

/* A hash, or an HMAC under the key. It prints the least of three runs. */
static psa_status_t measure(const char *name, psa_algorithm_t alg, psa_key_id_t key, size_t size)
{
	uint8_t output[PSA_HASH_MAX_SIZE];
	size_t length;
	uint32_t least = UINT32_MAX;

	for (int run = 0; run < 3; run++) {
		const uint32_t start = cycles();
		const psa_status_t status =
			PSA_ALG_IS_HMAC(alg) ? psa_mac_compute(key, alg, message, size, output, sizeof(output), &length)
					     : psa_hash_compute(alg, message, size, output, sizeof(output), &length);
		const uint32_t taken = cycles() - start;

		if (status != PSA_SUCCESS)
			return status;
		least = taken < least ? taken : least;
	}
	printf("%s of %u bytes in %u cycles: ", name, (unsigned)size, (unsigned)least);
	for (size_t i = 0; i < length; i++)
		printf("%02x", output[i]);
	printf("\n");
	return PSA_SUCCESS;
}

int main(void)
{
	psa_key_attributes_t attributes = PSA_KEY_ATTRIBUTES_INIT;
	psa_key_id_t key;

	for (size_t i = 0; i < sizeof(message); i++)
		message[i] = (uint8_t)i;
	psa_set_key_type(&attributes, PSA_KEY_TYPE_HMAC);
	psa_set_key_usage_flags(&attributes, PSA_KEY_USAGE_SIGN_MESSAGE);
	psa_set_key_algorithm(&attributes, PSA_ALG_HMAC(PSA_ALG_SHA_256));

	psa_status_t status = psa_crypto_init();

	if (!status)
		status = psa_import_key(&attributes, key_bytes, sizeof(key_bytes), &key);
	if (!status)
		status = measure("SHA-256", PSA_ALG_SHA_256, key, 64);
	if (!status)
		status = measure("SHA3-256", PSA_ALG_SHA3_256, key, sizeof(message));
	if (!status)
		status = measure("HMAC-SHA-256", PSA_ALG_HMAC(PSA_ALG_SHA_256), key, 32);
	if (status)
		printf("error: PSA gives %d\n", (int)status);
	return status != PSA_SUCCESS;
}
