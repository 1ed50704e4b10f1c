/* Writes a flash that starts write-protected, with quad mode off. A failed check ends it with its line. */
#include <errno.h>
#include <hashsoc/memory.h>

#define CHECK(condition) \
	if (!(condition)) \
	return __LINE__

#define AT (hashsoc_flash_size / 2) /* the test fills three sectors from here with zeros */

int main(void)
{
	CHECK(hashsoc_flash_lines == 2 && hashsoc_flash_enable_quad() == 0);
	hashsoc_memory_init(NULL); /* as the next boot would, and with no warning to write */
	CHECK(hashsoc_flash_erase(AT, hashsoc_flash_sector_size) == -EROFS);
	CHECK(hashsoc_flash_write(hashsoc_flash_size - 1, "a", 1) == -EROFS);
	CHECK(hashsoc_flash_unprotect() == 0);
	CHECK(hashsoc_flash_erase(AT, hashsoc_flash_sector_size) == 0); /* read back on four lines, so quad mode is kept */
	CHECK(hashsoc_flash_write(AT, "a", 1) == 0 && hashsoc_flash_lines == 4);
	return 0;
}
