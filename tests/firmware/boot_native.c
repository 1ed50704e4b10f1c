/* The boot loader's checks, on images from standard input. Each follows its size, and gets one line. */
#include "policy.h"

#include <hashsoc/image.h>
#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#define MEMORY_BYTES 0x10000 /* as in test_boot_images.py */
#define LOADER_BYTES 0x8000
#define STACK_BYTES 0x1000

static struct area map(uintptr_t origin)
{
	if (mmap((void *)origin, MEMORY_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != (void *)origin)
		abort();
	return (struct area){origin, origin + MEMORY_BYTES};
}

/* Returns whether it had been written. */
static bool clear(struct area area)
{
	static const uint8_t zeros[MEMORY_BYTES];
	const bool was_written = memcmp((void *)area.start, zeros, area.end - area.start);

	memset((void *)area.start, 0, area.end - area.start);
	return was_written;
}

static void print_hex(const void *data, size_t size)
{
	putchar(' ');
	for (const uint8_t *byte = data; size; size--)
		printf("%02x", *byte++);
}

/* As boot_check does, which takes any list. */
static void read_every_record(struct image_records records)
{
	static uint8_t copy[UINT16_MAX];
	struct record_tag tag;

	for (const uint8_t *value; (value = image_take_record(&records, &tag));)
		image_read_once(copy, value, tag.bytes);
}

int main(void)
{
	struct boot_memories memories = {.ram = map(0x40000000), .dram = map(0x50000000)};

	memories.free = (struct area){memories.ram.start + LOADER_BYTES, memories.ram.end - STACK_BYTES};
	ASAN_POISON_MEMORY_REGION((void *)memories.ram.start, LOADER_BYTES);
	ASAN_POISON_MEMORY_REGION((void *)memories.free.end, STACK_BYTES);
	for (uint32_t size; fread(&size, sizeof(size), 1, stdin);) {
		uint8_t *const slot = malloc(size);
		struct hashsoc_boot_record record;
		struct image image;
		uintptr_t entry;

		memories.slot = slot;
		memories.slot_bytes = fread(slot, 1, size, stdin);
		if (!image_open(&image, slot, size))
			read_every_record(image.records);

		const char *const refusal = load_program(&boot_policy, &memories, &entry, &record);

		printf("%s", refusal ? refusal : "started");
		if (!refusal) {
			printf(" %lx", (unsigned long)entry);
			print_hex(&record.version, sizeof(record.version));
			print_hex(record.digest, sizeof(record.digest));
			print_hex((void *)entry, image.header.payload_bytes);
		}

		const bool wrote_ram = clear(memories.free), wrote_dram = clear(memories.dram);

		printf("|%s%s\n", wrote_ram ? "RAM" : "", wrote_dram ? "DRAM" : "");
		free(slot);
	}
	return 0;
}
