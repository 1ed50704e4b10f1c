/* Times Mbed TLS's calls. Each gets a line: its cycles and its output. */
#include <hashsoc/cycles.h>
#include <mbedtls/md.h>
#include <mbedtls/pkcs5.h>
#include <stdio.h>

static unsigned char message[16384], output[32];

static int hash_in_parts(const mbedtls_md_info_t *sha256)
{
	mbedtls_md_context_t context;

	mbedtls_md_init(&context);

	int error = mbedtls_md_setup(&context, sha256, 0) || mbedtls_md_starts(&context);

	for (size_t done = 0; done < sizeof(message) && !error; done += 1024)
		error = mbedtls_md_update(&context, message + done, 1024);
	error = error || mbedtls_md_finish(&context, output);
	mbedtls_md_free(&context);
	return error;
}

static int authenticate(const mbedtls_md_info_t *sha256)
{
	return mbedtls_md_hmac(sha256, message, 32, message, 1024, output);
}

static int derive(const mbedtls_md_info_t *sha256)
{
	return mbedtls_pkcs5_pbkdf2_hmac_ext(mbedtls_md_get_type(sha256), message, 32, message, 16, 100, 32, output);
}

int main(void)
{
	static int (*const tasks[])(const mbedtls_md_info_t *) = {hash_in_parts, authenticate, derive};

	for (size_t i = 0; i < sizeof(message); i++)
		message[i] = (unsigned char)i;
	for (size_t task = 0; task < sizeof(tasks) / sizeof(*tasks); task++) {
		uint32_t cycles = 0;

		for (int run = 0; run < 2; run++) { /* the second counts, so the caches are warm */
			const uint32_t start = hashsoc_cycles();

			if (tasks[task](mbedtls_md_info_from_type(MBEDTLS_MD_SHA256)))
				return 1;
			cycles = hashsoc_cycles() - start;
		}
		printf("%lu ", cycles);
		for (size_t i = 0; i < sizeof(output); i++)
			printf("%02x", output[i]);
		printf("\n");
	}
}
