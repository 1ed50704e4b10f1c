/*
 * Checks an image in memory-mapped SPI flash against its SHA-256 digest, as a boot loader does before it jumps.
 *
 * The image is in MCUboot's format, as `imgtool sign` writes it: a header, the payload, then records, of which one is
 * the digest. It lies in the upper half of the flash, clear of the bitstream. The engine reads it there by DMA.
 * A digest shows damage, not forgery: for that, a boot loader also checks a signature over the digest.
 */
#include <hashsoc/algorithms.h>
#include <hashsoc/cpu.h>
#include <hashsoc/print.h>
#include <hashsoc/soc.h>
#include <string.h>

#ifndef HASHSOC_SPIFLASH_ORIGIN
#error "this sample needs a SoC with SPI flash; build it with `hashsoc build --board BOARD`"
#endif

#define SLOT_BYTES (HASHSOC_SPIFLASH_SIZE / 2)
#define SLOT ((const uint8_t *)HASHSOC_SPIFLASH_ORIGIN + SLOT_BYTES)

#define IMAGE_MAGIC 0x96f3b83du
#define RECORDS_MAGIC 0x6907u
#define RECORD_SHA256 0x10u
#define DIGEST_BYTES 32u

struct header {
	uint32_t magic;
	uint32_t load_address;
	uint16_t header_bytes;
	uint16_t protected_bytes; /* records after the payload that the digest also covers */
	uint32_t payload_bytes;
};

/* Starts each record, and also the list of records, whose size includes this. */
struct tag {
	uint16_t type;
	uint16_t bytes;
};

/* Nothing in flash is trusted, so every offset is checked. Records need not be aligned. */
static bool read_slot(void *to, uint64_t offset, size_t size)
{
	if (offset + size > SLOT_BYTES)
		return false;
	memcpy(to, SLOT + offset, size);
	return true;
}

static bool find_digest(uint64_t records, uint8_t digest[DIGEST_BYTES])
{
	struct tag list, record;

	if (!read_slot(&list, records, sizeof list) || list.type != RECORDS_MAGIC)
		return false;
	for (uint32_t at = sizeof list; at + sizeof record + DIGEST_BYTES <= list.bytes; at += record.bytes) {
		if (!read_slot(&record, records + at, sizeof record))
			return false;
		at += sizeof record;
		if (record.type == RECORD_SHA256 && record.bytes == DIGEST_BYTES)
			return read_slot(digest, records + at, DIGEST_BYTES);
	}
	return false;
}

/* Why the image must not be run, or NULL. */
static const char *check_image(void)
{
	const struct header header = *(const struct header *)SLOT;
	const uint64_t covered = (uint64_t)header.header_bytes + header.payload_bytes + header.protected_bytes;
	uint8_t expected[DIGEST_BYTES], found[DIGEST_BYTES];

	if (header.magic != IMAGE_MAGIC)
		return "there is no image";
	if (!find_digest(covered, expected))
		return "the image has no SHA-256 digest where its header says";

	const uint32_t start = hashsoc_cycles();

	if (hashsoc_hash(&hashsoc_sha256, HASHSOC_HW, SLOT, (size_t)covered, found))
		return "the engine could not hash the image";
	hashsoc_print("hashed %u bytes in %u cycles\n", (unsigned)covered, (unsigned)(hashsoc_cycles() - start));
	hashsoc_print_hex(found, sizeof found);
	hashsoc_print("\n");
	return memcmp(found, expected, sizeof found) ? "the image is damaged" : NULL;
}

int main(void)
{
	hashsoc_print("checking the image at flash offset 0x%x\n", SLOT_BYTES);

	const char *fault = check_image();

	if (fault)
		hashsoc_print("error: %s\n", fault);
	else
		hashsoc_print("the image is intact\n");
	return fault != NULL;
}
