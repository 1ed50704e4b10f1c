/* One call, twice, between readings of the cycle counter. __main__.py defines ENGINE. */
#include <hashsoc/algorithms.h>
#include <hashsoc/cycles.h>
#include <stdio.h>

int main(void)
{
	static _Alignas(8) uint8_t message[55], digest[32];

	for (volatile int runs = 2; runs; runs--) {
		hashsoc_cycles();
		hashsoc_hash(&hashsoc_sha256, ENGINE, message, sizeof(message), digest);
		hashsoc_cycles();
	}
	for (size_t i = 0; i < sizeof(digest); i++)
		printf("%02x", digest[i]);
	return 0;
}
