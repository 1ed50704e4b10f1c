/* The two slots, and the marks of a trial. They are MCUboot's own `copy_done` and `image_ok`, in a slot's trailer. */
#ifndef HASHSOC_SLOTS_H
#define HASHSOC_SLOTS_H

#include <zephyr/drivers/flash.h>
#include <zephyr/storage/flash_map.h>

#define FLASH FIXED_PARTITION_DEVICE(slot0_partition)
#define SLOT_0 FIXED_PARTITION_OFFSET(slot0_partition)
#define SLOT_1 FIXED_PARTITION_OFFSET(slot1_partition)
#define SLOT_BYTES FIXED_PARTITION_SIZE(slot0_partition)

BUILD_ASSERT(FIXED_PARTITION_SIZE(slot1_partition) == SLOT_BYTES, "the slots must be of one size");

enum mark { TRIED = SLOT_BYTES - 32, KEPT = SLOT_BYTES - 24 };

/* A mark that a power cut has left half written counts. */
static inline bool has_mark(off_t slot, enum mark mark)
{
	uint8_t byte;

	return flash_read(FLASH, slot + mark, &byte, 1) == 0 && byte != 0xff;
}

static inline int set_mark(off_t slot, enum mark mark)
{
	return flash_write(FLASH, slot + mark, &(uint8_t){1}, 1);
}

#endif
