/* Given "s" or "h", it hashes in software or in hardware, and prints the cycles since reset. */
#include <hashsoc/algorithms.h>
#include <hashsoc/cycles.h>
#include <stdio.h>

static uint8_t message[512 * 1024] __attribute__((section(".noinit"))), digest[32];

int main(void)
{
	const enum hashsoc_engine engine = getchar() == 's' ? HASHSOC_SW : HASHSOC_HW;
	const size_t size = engine == HASHSOC_SW ? 8192 : sizeof(message);

	if (hashsoc_hash(&hashsoc_sha256, engine, message, size, digest) ||
	    hashsoc_hash(&hashsoc_sha3_256, engine, message, size, digest))
		return 1;
	printf("%lu\n", hashsoc_cycles());
}
