/* Erases and writes the flash, and reads it back by the CPU and by the engine. A failed check ends it with its line. */
#include <errno.h>
#include <hashsoc/algorithms.h>
#include <hashsoc/memory.h>
#include <hashsoc/soc.h>
#include <string.h>

#define CHECK(condition) \
	if (!(condition)) \
	return __LINE__

#define FLASH ((const uint8_t *)HASHSOC_SPIFLASH_ORIGIN)
#define SECTOR hashsoc_flash_sector_size
#define AT (hashsoc_flash_size / 2) /* the test fills three sectors from here with zeros */

static bool engine_reads(size_t offset, const uint8_t *expected, size_t size)
{
	uint8_t digests[2][32];

	return !hashsoc_hash(&hashsoc_sha256, HASHSOC_HW, FLASH + offset, size, digests[0]) &&
	       !hashsoc_hash(&hashsoc_sha256, HASHSOC_HW, expected, size, digests[1]) && !memcmp(digests[0], digests[1], 32);
}

int main(void)
{
	uint8_t data[600];

	for (size_t place = 0; place < sizeof data; place++)
		data[place] = (uint8_t)(7 * place + 1);

	CHECK(hashsoc_flash_write(AT, data, 4) == -EIO);
	CHECK(FLASH[AT + SECTOR] == 0); /* so the cache has it, and the controller has read ahead */
	CHECK(hashsoc_flash_erase(AT + SECTOR, SECTOR) == 0);
	CHECK(FLASH[AT + SECTOR + 32] == 0xff && FLASH[AT + SECTOR] == 0xff && FLASH[AT + 2 * SECTOR - 1] == 0xff);
	CHECK(FLASH[AT + SECTOR - 1] == 0 && FLASH[AT + 2 * SECTOR] == 0);

	const size_t odd = AT + SECTOR + 251;

	CHECK(hashsoc_flash_write(odd, data, sizeof data) == 0);
	CHECK(engine_reads(odd, data, sizeof data));
	CHECK(FLASH[odd - 1] == 0xff && FLASH[odd + sizeof data] == 0xff);
	CHECK(hashsoc_flash_write(odd + 1000, FLASH + odd, sizeof data) == 0);
	CHECK(engine_reads(odd + 1000, data, sizeof data));

	const size_t guarded = hashsoc_flash_size > 8 << 20 ? 4 << 20 : AT;

	CHECK(hashsoc_flash_erase(0, SECTOR) == -EACCES && hashsoc_flash_write(guarded - 1, data, 2) == -EACCES);
	hashsoc_flash_allow(1, 2 * SECTOR);
	CHECK(hashsoc_flash_erase(0, SECTOR) == -EACCES && hashsoc_flash_write(2 * SECTOR, data, 2) == -EACCES);
	CHECK(FLASH[1] == 2 && FLASH[2 * SECTOR] == 0xff && FLASH[guarded - 1] == 0xff);
	CHECK(hashsoc_flash_write(2 * SECTOR, data, 1) == 0 && hashsoc_flash_write(guarded, data, 1) != -EACCES);
	hashsoc_flash_allow(0, 0);
	CHECK(hashsoc_flash_write(SECTOR, data, 1) == -EACCES);

	/* A chip that is smaller than the mapping would take these for addresses in its bitstream. */
	CHECK(hashsoc_flash_erase(hashsoc_flash_size, SECTOR) == -EINVAL);
	CHECK(hashsoc_flash_write(hashsoc_flash_size - 1, data, 2) == -EINVAL);
	CHECK(hashsoc_flash_erase(SECTOR, -SECTOR) == -EINVAL);
	CHECK(hashsoc_flash_erase(AT + 1, SECTOR) == -EINVAL && hashsoc_flash_erase(AT, SECTOR / 2) == -EINVAL);
	CHECK(hashsoc_flash_write(AT, NULL, 1) == -EINVAL && hashsoc_flash_write(AT, NULL, 0) == 0);
	return 0;
}
