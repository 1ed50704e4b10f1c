/* The boot loader's work, apart from the machine that it runs on. */
#ifndef LOAD_H
#define LOAD_H

#include <hashsoc/boot.h>
#include <hashsoc/hashsoc.h>

#define DIGEST_BYTES 32

struct boot_key {
	uint8_t hash[DIGEST_BYTES]; /* by which an image names it */
	const char *slh_dsa_set; /* NULL for HSS/LMS */
	const uint8_t *bytes;
	size_t size;
};

struct boot_policy {
	enum hashsoc_engine engine;
	struct hashsoc_version lowest_version;
	const struct boot_key *keys;
	size_t key_count;
};

/* soc/boot_loader.py writes it. */
extern const struct boot_policy boot_policy;

struct area {
	uintptr_t start, end;
};

struct boot_memories {
	const uint8_t *slot; /* where the image lies */
	size_t slot_bytes;
	struct area ram, dram; /* one that is absent is empty */
	struct area free; /* the RAM between the loader and its stack */
};

/* Puts the program in its place. Returns why it must not be started; or NULL, and then writes the last two. */
const char *load_program(const struct boot_policy *policy, const struct boot_memories *memories, uintptr_t *entry,
			 struct hashsoc_boot_record *record);

#endif
