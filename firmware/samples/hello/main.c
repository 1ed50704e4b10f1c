/* The smallest application, which secure boot is shown with. */
#include <hashsoc/algorithms.h>
#include <stdio.h>

int main(void)
{
	uint8_t digest[32];
	int error = hashsoc_hash(&hashsoc_sha256, HASHSOC_HW, "abc", 3, digest);

	printf("hello from %p: %02x%02x%02x%02x...\n", (void *)main, digest[0], digest[1], digest[2], digest[3]);
	return error;
}
