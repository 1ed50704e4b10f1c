/* What the boot loader of `--boot-key` tells the program that it has started, on either port. */
#ifndef HASHSOC_BOOT_H
#define HASHSOC_BOOT_H

#include <hashsoc/soc.h>
#include <stddef.h>
#include <stdint.h>

#define HASHSOC_BOOT_MAGIC 0x746f6f62u

/** major.minor.revision+build */
struct hashsoc_version {
	uint8_t major, minor;
	uint16_t revision;
	uint32_t build;
};

struct hashsoc_boot_record {
	uint32_t magic; /* private */
	struct hashsoc_version version;
	uint8_t digest[32]; /* SHA-256 of the image's header and program, which is what was signed */
};

/* It follows the loader's first instruction. */
#define HASHSOC_BOOT_RECORD ((struct hashsoc_boot_record *)(HASHSOC_MAIN_RAM_ORIGIN + 4))

/** Of the image that was checked. NULL if something else has started this program. */
static inline const struct hashsoc_boot_record *hashsoc_boot_record(void)
{
	return HASHSOC_BOOT_RECORD->magic == HASHSOC_BOOT_MAGIC ? HASHSOC_BOOT_RECORD : NULL;
}

#endif
