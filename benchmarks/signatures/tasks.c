/* Verifies each signature that comes on the UART, and prints the result and the cycles. */
#include <hashsoc/cycles.h>
#include <hashsoc/signatures.h>
#include <stdio.h>
#include <stdlib.h>

struct request {
	char set[24]; /* empty for LMS */
	uint32_t engine, key_bytes, message_bytes, signature_bytes;
};

static void *receive(size_t size)
{
	void *data = malloc(size);

	fread(data, 1, size, stdin);
	return data;
}

int main(void)
{
	for (struct request r; fread(&r, sizeof(r), 1, stdin);) {
		void *key = receive(r.key_bytes), *message = receive(r.message_bytes);
		void *signature = receive(r.signature_bytes);
		const uint32_t start = hashsoc_cycles();
		const int error = r.set[0] ? hashsoc_slh_dsa_verify(r.set, r.engine, key, r.key_bytes, message,
								    r.message_bytes, NULL, 0, signature,
								    r.signature_bytes)
					   : hashsoc_lms_verify(r.engine, key, r.key_bytes, message, r.message_bytes,
								signature, r.signature_bytes);

		printf("%lu %d\n", hashsoc_cycles() - start, error);
		free(signature);
		free(message);
		free(key);
	}
}
