/* Holds the file `blob`, prints its digest, and checks where its memories are. */
#include <assert.h>
#include <hashsoc/algorithms.h>
#include <hashsoc/soc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define LIES_IN(memory, at) ((uintptr_t)(at) - HASHSOC_##memory##_ORIGIN < HASHSOC_##memory##_SIZE)

extern const uint8_t blob[], blob_end[];
__asm__(".pushsection .rodata\nblob: .incbin \"" BLOB "\"\nblob_end:\n.popsection");

int main(void)
{
	uint8_t digest[32];

	assert(LIES_IN(DRAM, main) && LIES_IN(DRAM, malloc(100)) && LIES_IN(MAIN_RAM, digest));
	assert(LIES_IN(DRAM, sbrk(HASHSOC_DRAM_SIZE / 2)) && sbrk(HASHSOC_DRAM_SIZE / 2) == (void *)-1);
	assert(hashsoc_hash(&hashsoc_sha3_256, HASHSOC_HW, blob, blob_end - blob, digest) == 0);
	for (int i = 0; i < 32; i++)
		printf("%02x", digest[i]);
	return 7;
}
