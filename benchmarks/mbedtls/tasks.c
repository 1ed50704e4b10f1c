#include "harness.h"

#include <mbedtls/md.h>
#include <mbedtls/pkcs5.h>
#include <psa/crypto.h>

#define SHA256 mbedtls_md_info_from_type(MBEDTLS_MD_SHA256)
#define HMAC PSA_ALG_HMAC(PSA_ALG_SHA_256)

/* Hashes and MACs need none. */
psa_status_t mbedtls_psa_external_get_random(mbedtls_psa_external_random_context_t *context, uint8_t *output,
					     size_t size, size_t *written)
{
	return PSA_ERROR_INSUFFICIENT_ENTROPY;
}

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

TASK(psa_hash)
{
	size_t written;

	CHECK(psa_crypto_init());
	return TIME(psa_hash_compute(PSA_ALG_SHA_256, IN(0), call.out, call.out_bytes, &written));
}

TASK(psa_mac)
{
	static psa_key_id_t key;
	size_t written;

	if (!key) {
		psa_key_attributes_t attributes = PSA_KEY_ATTRIBUTES_INIT;

		psa_set_key_type(&attributes, PSA_KEY_TYPE_HMAC);
		psa_set_key_usage_flags(&attributes, PSA_KEY_USAGE_SIGN_MESSAGE);
		psa_set_key_algorithm(&attributes, HMAC);
		CHECK(psa_crypto_init() ?: psa_import_key(&attributes, IN(0), &key));
	}
	return TIME(psa_mac_compute(key, HMAC, IN(1), call.out, call.out_bytes, &written));
}
