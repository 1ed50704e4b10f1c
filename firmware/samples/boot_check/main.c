/*
 * Checks an image in memory-mapped SPI flash against its SHA-2 digest. The engine reads it there by DMA.
 *
 * The image is in MCUboot's format, as `imgtool sign` and `hashsoc image` write it, halfway through the flash.
 * A digest shows damage, not forgery: for that, the boot loader also checks a signature over the digest.
 */
#include <hashsoc/cycles.h>
#include <hashsoc/hashsoc.h>
#include <hashsoc/image.h>
#include <hashsoc/memory.h>
#include <stdio.h>

#ifndef HASHSOC_SPIFLASH_ORIGIN
#error "this sample needs a SoC with SPI flash; build it with `hashsoc build --board BOARD`"
#endif

static const struct digest_kind {
	struct record_tag tag;
	const char *algorithm;
	const char *if_absent;
} digest_kinds[] = {
	{{RECORD_SHA256, 32}, "sha256", "the image's digest is SHA-256, so build with --cores sha256"},
	{{RECORD_SHA384, 48}, "sha384", "the image's digest is SHA-384, so build with --cores sha512"},
	{{RECORD_SHA512, 64}, "sha512", "the image's digest is SHA-512, so build with --cores sha512"},
};

static const struct digest_kind *find_digest(struct image_records records, const uint8_t **digest)
{
	struct record_tag tag;

	while ((*digest = image_take_record(&records, &tag))) {
		for (size_t i = 0; i < sizeof digest_kinds / sizeof *digest_kinds; i++)
			if (!memcmp(&tag, &digest_kinds[i].tag, sizeof tag))
				return &digest_kinds[i];
	}
	return NULL;
}

/* Why the image must not be run, or NULL. */
static const char *check_image(void)
{
	const size_t half = hashsoc_flash_size / 2;
	const uint8_t *const slot = (const uint8_t *)HASHSOC_SPIFLASH_ORIGIN + half, *expected;
	uint8_t found[HASHSOC_MAX_DIGEST_BYTES];
	struct image image;

	printf("checking the image at flash offset 0x%x\n", (unsigned)half);

	const char *const fault = image_open(&image, slot, half);

	if (fault)
		return fault;

	const struct digest_kind *kind = find_digest(image.records, &expected);

	if (!kind)
		return IMAGE_NO_DIGEST;

	const struct hashsoc_algorithm *algorithm = hashsoc_find(kind->algorithm);

	if (!algorithm || !algorithm->core)
		return kind->if_absent;

	const uint32_t start = hashsoc_cycles();

	if (hashsoc_hash(algorithm, HASHSOC_HW, slot, image.covered_bytes, found))
		return "the engine could not hash the image";
	printf("hashed %u bytes in %u cycles\n", (unsigned)image.covered_bytes, (unsigned)(hashsoc_cycles() - start));
	for (size_t i = 0; i < kind->tag.bytes; i++)
		printf("%02x", found[i]);
	printf("\n");
	if (memcmp(found, expected, kind->tag.bytes))
		return "the image is damaged";
	return image.header.flags & IMAGE_NOT_BOOTABLE ? "the image is marked as not bootable" : NULL;
}

int main(void)
{
	const char *fault = check_image();

	if (fault)
		printf("error: %s\n", fault);
	else
		printf("the image is intact\n");
	return fault != NULL;
}
