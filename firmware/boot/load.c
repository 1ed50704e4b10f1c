/*
 * The signature vouches for a digest, and the digest for the header and the program. All three are checked as copies,
 * since the flash can change at any time.
 */
#include "load.h"

#include <hashsoc/algorithms.h>
#include <hashsoc/image.h>
#include <hashsoc/signatures.h>

#include <errno.h>

#define ENGINE_FAILED "the hash engine has failed, or lacks a core for this image"

static uint64_t rank(struct hashsoc_version version)
{
	return (uint64_t)version.major << 56 | (uint64_t)version.minor << 48 | (uint64_t)version.revision << 32 |
	       version.build;
}

static bool holds(struct area area, uint64_t start, uint64_t end)
{
	return area.start <= start && end <= area.end;
}

/* It wraps as the addresses do. */
static uint32_t entry_of(const struct image_header *header)
{
	return header->load_address + header->header_bytes;
}

static const char *check_header(const struct boot_policy *policy, const struct boot_memories *memories,
				const struct image_header *header)
{
	const uint64_t start = entry_of(header), end = start + header->payload_bytes;

	if (header->flags != IMAGE_RAM_LOAD || header->header_bytes != sizeof(*header) || header->protected_bytes)
		return "the image's header is not of the kind that `hashsoc image` writes";
	if (header->payload_bytes == 0)
		return "the image holds no program";
	if (!holds(memories->ram, start, end) && !holds(memories->dram, start, end))
		return "the program would lie outside the RAM and the DRAM";
	if (holds(memories->ram, start, end) && !holds(memories->free, start, end))
		return "the program would overwrite the boot loader";
	if (start % 4)
		return "the program's address is not a multiple of 4";
	if (rank(header->version) < rank(policy->lowest_version))
		return "the image's version is lower than this boot loader allows";
	return NULL;
}

static const uint8_t *take_hash(struct image_records *records, enum record_type type)
{
	struct record_tag tag;
	const uint8_t *const value = image_take_record(records, &tag);

	return value && tag.type == type && tag.bytes == DIGEST_BYTES ? value : NULL;
}

static const struct boot_key *find_key(const struct boot_policy *policy, const uint8_t *hash)
{
	for (size_t i = 0; i < policy->key_count; i++) {
		if (!memcmp(policy->keys[i].hash, hash, DIGEST_BYTES))
			return &policy->keys[i];
	}
	return NULL;
}

static int verify(enum hashsoc_engine engine, const struct boot_key *key, const uint8_t *digest,
		  const uint8_t *signature, size_t signature_bytes)
{
	if (!key->slh_dsa_set)
		return hashsoc_lms_verify(engine, key->bytes, key->size, digest, DIGEST_BYTES, signature, signature_bytes);
	return hashsoc_slh_dsa_verify(key->slh_dsa_set, engine, key->bytes, key->size, digest, DIGEST_BYTES, NULL, 0,
				      signature, signature_bytes);
}

/*
 * Gives the digest that one of our keys has signed. The records are copied to the end of the free RAM, furthest from
 * what a program keeps over a reset. Nothing signs their list, so it must be exactly these three.
 */
static const char *check_signature(const struct boot_policy *policy, struct area ram, struct image_records records,
				   uint8_t signed_digest[DIGEST_BYTES])
{
	const size_t room = (records.bytes_left + 7) & -8;
	struct record_tag tag;

	if (room > ram.end - ram.start)
		return "the image's signature does not fit the RAM";
	records.next = memcpy((void *)(ram.end - room), records.next, records.bytes_left);

	const uint8_t *const digest = take_hash(&records, RECORD_SHA256);
	const uint8_t *const key_hash = take_hash(&records, RECORD_KEY_HASH);
	const uint8_t *const signature = image_take_record(&records, &tag);

	if (!digest || !key_hash || !signature || tag.type != RECORD_SIGNATURE || records.bytes_left)
		return "the image's records are not a digest, a key's hash and a hash-based signature";

	const struct boot_key *const key = find_key(policy, key_hash);

	if (!key)
		return "the image is signed by a key that this boot loader does not have";

	const int error = verify(policy->engine, key, digest, signature, tag.bytes);

	if (error)
		return error == -EBADMSG ? "the image's signature does not verify" : ENGINE_FAILED;
	memcpy(signed_digest, digest, DIGEST_BYTES);
	return NULL;
}

static const char *copy_program(enum hashsoc_engine engine, const struct image_header *header, const uint8_t *program,
				const uint8_t signed_digest[DIGEST_BYTES])
{
	struct hashsoc_context context;
	uint8_t digest[DIGEST_BYTES];

	if (hashsoc_init(&context, &hashsoc_sha256, engine) || hashsoc_update(&context, header, sizeof(*header)) ||
	    hashsoc_update_copy(&context, program, header->payload_bytes, (void *)(uintptr_t)entry_of(header)) ||
	    hashsoc_final(&context, digest))
		return ENGINE_FAILED;
	return memcmp(digest, signed_digest, DIGEST_BYTES) ? "the image is not the one that was signed" : NULL;
}

const char *load_program(const struct boot_policy *policy, const struct boot_memories *memories, uintptr_t *entry,
			 struct hashsoc_boot_record *record)
{
	struct hashsoc_boot_record checked = {.magic = HASHSOC_BOOT_MAGIC};
	struct image image;
	const char *refusal;

	if ((refusal = image_open(&image, memories->slot, memories->slot_bytes)) ||
	    (refusal = check_header(policy, memories, &image.header)) ||
	    (refusal = check_signature(policy, memories->free, image.records, checked.digest)) ||
	    (refusal = copy_program(policy->engine, &image.header, memories->slot + sizeof(image.header), checked.digest)))
		return refusal;
	checked.version = image.header.version;
	*entry = entry_of(&image.header);
	*record = checked;
	return NULL;
}
