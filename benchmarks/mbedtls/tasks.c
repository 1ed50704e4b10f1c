#include "harness.h"

#include <mbedtls/md.h>
#include <mbedtls/pkcs5.h>
#include <psa/crypto.h>

#define SHA256 mbedtls_md_info_from_type(MBEDTLS_MD_SHA256)
#define HMAC PSA_ALG_HMAC(PSA_ALG_SHA_256)

TASK(md_in_parts)
{
	mbedtls_md_context_t context;

	return TIME(({
		mbedtls_md_init(&context);

		int error = mbedtls_md_setup(&context, SHA256, 0) ?: mbedtls_md_starts(&context);

		for (size_t done = 0; done < call.in[0].size && !error; done += 1024)
			error = mbedtls_md_update(&context, call.in[0].data + done, 1024);
		error = error ?: mbedtls_md_finish(&context, call.out);
		mbedtls_md_free(&context);
		error;
	}));
}

TASK(md_hmac)
{
	return TIME(mbedtls_md_hmac(SHA256, IN(0), IN(1), call.out));
}

TASK(pbkdf2)
{
	return TIME(mbedtls_pkcs5_pbkdf2_hmac_ext(MBEDTLS_MD_SHA256, IN(0), IN(1), call.numbers[0], call.out_bytes,
						  call.out));
}

/* The first number is PSA's for the hash. */
TASK(psa_hash)
{
	size_t written;

	CHECK(psa_crypto_init());
	return TIME(psa_hash_compute(call.numbers[0], IN(0), call.out, call.out_bytes, &written));
}

static __attribute__((noinline)) psa_key_id_t key_of(const uint8_t *secret, size_t size)
{
	static psa_key_id_t key;
	psa_key_attributes_t attributes = PSA_KEY_ATTRIBUTES_INIT;

	if (key)
		return key;
	psa_set_key_type(&attributes, PSA_KEY_TYPE_HMAC);
	psa_set_key_usage_flags(&attributes, PSA_KEY_USAGE_SIGN_MESSAGE);
	psa_set_key_algorithm(&attributes, HMAC);
	CHECK(psa_crypto_init() ?: psa_import_key(&attributes, secret, size, &key));
	return key;
}

TASK(psa_mac)
{
	const psa_key_id_t key = key_of(IN(0));
	size_t written;

	return TIME(psa_mac_compute(key, HMAC, IN(1), call.out, call.out_bytes, &written));
}

TASK(psa_mac_in_parts)
{
	const psa_key_id_t key = key_of(IN(0));
	size_t written;

	return TIME(({
		psa_mac_operation_t mac = PSA_MAC_OPERATION_INIT;

		psa_mac_sign_setup(&mac, key, HMAC)
			?: psa_mac_update(&mac, IN(1)) ?: psa_mac_sign_finish(&mac, call.out, call.out_bytes, &written);
	}));
}

#define INPUT(step, number) psa_key_derivation_input_bytes(&kdf, PSA_KEY_DERIVATION_INPUT_##step, IN(number))
#define TIME_DERIVATION(alg, inputs)                                                                  \
	TIME(({                                                                                       \
		psa_key_derivation_operation_t kdf = PSA_KEY_DERIVATION_OPERATION_INIT;               \
                                                                                                      \
		psa_key_derivation_setup(&kdf, alg) ?: (inputs)                                       \
			?: psa_key_derivation_output_bytes(&kdf, call.out, call.out_bytes)            \
			?: psa_key_derivation_abort(&kdf);                                            \
	}))

TASK(psa_hkdf)
{
	CHECK(psa_crypto_init());
	return TIME_DERIVATION(PSA_ALG_HKDF(PSA_ALG_SHA_256), INPUT(SALT, 1) ?: INPUT(SECRET, 0) ?: INPUT(INFO, 2));
}

TASK(own_hkdf)
{
	return TIME(hashsoc_hkdf(&hashsoc_sha256, HASHSOC_HW, IN(0), IN(1), IN(2), call.out, call.out_bytes));
}

TASK(psa_pbkdf2)
{
	CHECK(psa_crypto_init());
	return TIME_DERIVATION(PSA_ALG_PBKDF2_HMAC(PSA_ALG_SHA_256),
			       psa_key_derivation_input_integer(&kdf, PSA_KEY_DERIVATION_INPUT_COST, call.numbers[0])
				       ?: INPUT(SALT, 1) ?: INPUT(PASSWORD, 0));
}

TASK(own_pbkdf2)
{
	return TIME(hashsoc_pbkdf2(&hashsoc_sha256, HASHSOC_HW, IN(0), IN(1), call.numbers[0], call.out, call.out_bytes));
}
