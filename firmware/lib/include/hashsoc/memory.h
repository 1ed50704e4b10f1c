/*
 * A board's DRAM and flash. <hashsoc/soc.h> defines HASHSOC_DRAM_ORIGIN and HASHSOC_SPIFLASH_ORIGIN where they exist.
 * Both are read as any memory is, by the CPU and by the engine.
 */
#ifndef HASHSOC_MEMORY_H
#define HASHSOC_MEMORY_H

#include <hashsoc/soc.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What was found at boot, in bytes. 0 where there is no such memory, or where it failed its test. */
extern size_t hashsoc_dram_size, hashsoc_flash_size;

/* The least that the chip can erase, by its id. HASHSOC_FLASH_SECTOR_BYTES is that of the board's usual chip. */
extern size_t hashsoc_flash_sector_size;

/* On how many lines the flash is read: 1, 2 or 4. */
extern unsigned hashsoc_flash_lines;

/*
 * Sets both memories up and tests them, and changes none of their contents. It writes a line for each that falls short.
 * Both ports call it before `main`; only a build of your own must.
 */
void hashsoc_memory_init(void (*write)(const void *text, size_t size));

/*
 * Erasing sets whole sectors to 0xff, and writing needs erased bytes. `offset` counts from the start of the flash. Both
 * wait for the chip, and read the result back. Whatever reads the flash meanwhile waits for the sector or the page to
 * be whole. They cannot be called from code in the flash.
 *
 * They return 0, or:
 *   -EINVAL     the range passes the end of the chip, or is not whole sectors; or `data` is not memory
 *   -EACCES     the range is the bitstream's, which is the first half of the chip, but 4 MiB at most
 *   -EROFS      the chip is write-protected; see hashsoc_flash_unprotect()
 *   -EIO        the flash does not hold the result: it is worn, or was not erased
 *   -ETIMEDOUT  the chip stays busy
 *   -ENODEV     there is no flash
 */
int hashsoc_flash_erase(size_t offset, size_t size);
int hashsoc_flash_write(size_t offset, const void *data, size_t size);

/* Lets those two change this range although it is the bitstream's. It replaces the range of an earlier call. */
void hashsoc_flash_allow(size_t offset, size_t size);

/*
 * These change the chip's settings for good: they lift its write protection, and let the next boot read it on four
 * lines. They return 0, -ETIMEDOUT, -ENODEV, or:
 *   -ENOTSUP    the chip's maker is not known, or the board wires only two lines
 *   -EIO        the chip has locked its settings
 */
int hashsoc_flash_unprotect(void);
int hashsoc_flash_enable_quad(void);

#ifdef __cplusplus
}
#endif

#endif
