/*
 * Reads an image in MCUboot's format: a header, the payload, records that the digest covers, and records that it does
 * not. Internal.
 *
 * The flash may hold anything, and may change between two reads. So each size is read once, and checked.
 */
#ifndef HASHSOC_IMAGE_H
#define HASHSOC_IMAGE_H

#include <hashsoc/boot.h>
#include <stdbool.h>
#include <string.h>

#define IMAGE_MAGIC 0x96f3b83du
#define IMAGE_NO_DIGEST "the image has no digest where its header says"

enum image_flags { IMAGE_ENCRYPTED = 0x04 | 0x08, IMAGE_NOT_BOOTABLE = 0x10, IMAGE_RAM_LOAD = 0x20 };

enum record_type {
	RECORD_KEY_HASH = 0x01,
	RECORD_SHA256 = 0x10,
	RECORD_SHA384 = 0x11,
	RECORD_SHA512 = 0x12,
	RECORD_SIGNATURE = 0x68a0, /* hash-based; from the range that MCUboot leaves to vendors */
	RECORD_LIST = 0x6907,
};

struct image_header {
	uint32_t magic;
	uint32_t load_address; /* of this header, which the payload follows */
	uint16_t header_bytes, protected_bytes;
	uint32_t payload_bytes;
	uint32_t flags;
	struct hashsoc_version version;
	uint32_t padding;
};

/* Starts each record, and also their list, whose size includes this. */
struct record_tag {
	uint16_t type, bytes;
};

struct image_records {
	const uint8_t *next;
	size_t bytes_left;
};

struct image {
	struct image_header header;
	size_t covered_bytes; /* by the digest, from the image's start */
	struct image_records records; /* those that follow */
};

static inline void image_read_once(void *to, const void *from, size_t size)
{
	memcpy(to, from, size);
	__asm__ volatile("" : : "r"(to) : "memory"); /* or the compiler may go back to `from` */
}

/* What is wrong with the image, or NULL. */
static inline const char *image_open(struct image *image, const uint8_t *slot, size_t slot_bytes)
{
	struct image_header *const header = &image->header;
	struct record_tag list;

	if (slot_bytes < sizeof(*header))
		return "there is no flash";
	image_read_once(header, slot, sizeof(*header));
	if (header->magic != IMAGE_MAGIC)
		return "there is no image";
	if (header->flags & IMAGE_ENCRYPTED)
		return "the image is encrypted, and its digest cannot be checked without the key";

	const uint64_t covered = (uint64_t)header->header_bytes + header->payload_bytes + header->protected_bytes;

	if (covered > slot_bytes - sizeof(list))
		return "the image passes the end of the flash";
	image_read_once(&list, slot + covered, sizeof(list));
	if (list.type != RECORD_LIST || list.bytes < sizeof(list) || list.bytes > slot_bytes - covered)
		return IMAGE_NO_DIGEST;
	image->covered_bytes = (size_t)covered;
	image->records = (struct image_records){slot + covered + sizeof(list), list.bytes - sizeof(list)};
	return NULL;
}

/* The next record's value, or NULL if there is no whole one. */
static inline const uint8_t *image_take_record(struct image_records *records, struct record_tag *tag)
{
	if (records->bytes_left < sizeof(*tag))
		return NULL;
	image_read_once(tag, records->next, sizeof(*tag));
	if (tag->bytes > records->bytes_left - sizeof(*tag))
		return NULL;
	records->next += sizeof(*tag) + tag->bytes;
	records->bytes_left -= sizeof(*tag) + tag->bytes;
	return records->next - tag->bytes;
}

#endif
