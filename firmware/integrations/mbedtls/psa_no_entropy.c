/* With MBEDTLS_PSA_CRYPTO_EXTERNAL_RNG: PSA starts without entropy, and every call that needs some fails. */
#include <psa/crypto.h>

psa_status_t mbedtls_psa_external_get_random(mbedtls_psa_external_random_context_t *context, uint8_t *output,
					     size_t output_size, size_t *output_length)
{
	(void)context, (void)output, (void)output_size;
	*output_length = 0;
	return PSA_ERROR_INSUFFICIENT_ENTROPY;
}
