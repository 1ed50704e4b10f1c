/* The board's flash behind Zephyr's flash API. */
#define DT_DRV_COMPAT hashsoc_flash

#include "device_api.h"

#include <hashsoc/memory.h>
#include <hashsoc/soc.h>
#include <string.h>
#include <zephyr/drivers/flash.h>
#include <zephyr/kernel.h>
#include <zephyr/version.h>

#define CHIP DT_NODELABEL(flash0)
#define BITSTREAM DT_NODELABEL(boot_partition)
#define PROTECTED_BYTES \
	COND_CODE_1(DT_PROP_OR(BITSTREAM, read_only, 0), (DT_REG_ADDR(BITSTREAM) + DT_REG_SIZE(BITSTREAM)), (0))

BUILD_ASSERT(DT_PROP(CHIP, erase_block_size) == HASHSOC_FLASH_SECTOR_BYTES);

/* A read would stall the CPU until the chip is ready. With this, other threads run meanwhile. */
static K_MUTEX_DEFINE(turn);

static void begin(void)
{
	if (IS_ENABLED(CONFIG_MULTITHREADING))
		k_mutex_lock(&turn, K_FOREVER);
}

static int end(int error)
{
	if (IS_ENABLED(CONFIG_MULTITHREADING))
		k_mutex_unlock(&turn);
	return error;
}

static bool is_protected(off_t offset)
{
	return offset >= 0 && offset < PROTECTED_BYTES;
}

static int read_bytes(const struct device *device, off_t offset, void *data, size_t size)
{
	if (offset < 0 || offset > hashsoc_flash_size || size > hashsoc_flash_size - offset)
		return -EINVAL;
	begin();
	memcpy(data, (const uint8_t *)HASHSOC_SPIFLASH_ORIGIN + offset, size);
	return end(0);
}

static int write_bytes(const struct device *device, off_t offset, const void *data, size_t size)
{
	if (is_protected(offset))
		return -EACCES;
	begin();
	return end(hashsoc_flash_write(offset, data, size));
}

static int erase(const struct device *device, off_t offset, size_t size)
{
	if (is_protected(offset))
		return -EACCES;
	begin();
	return end(hashsoc_flash_erase(offset, size));
}

static const struct flash_parameters *get_parameters(const struct device *device)
{
	static const struct flash_parameters parameters = {
		.write_block_size = DT_PROP(CHIP, write_block_size),
		.erase_value = 0xff,
	};

	return &parameters;
}

static __maybe_unused int get_size(const struct device *device, uint64_t *size)
{
	*size = hashsoc_flash_size;
	return 0;
}

#ifdef CONFIG_FLASH_PAGE_LAYOUT
/* The chip may be smaller than the devicetree says, or its sectors larger. */
static void get_layout(const struct device *device, const struct flash_pages_layout **layout, size_t *count)
{
	static struct flash_pages_layout sectors;

	sectors.pages_size = MAX(hashsoc_flash_sector_size, HASHSOC_FLASH_SECTOR_BYTES);
	sectors.pages_count = hashsoc_flash_size / sectors.pages_size;
	*layout = &sectors;
	*count = 1;
}
#endif

static DEVICE_API(flash, api) = {
	.read = read_bytes,
	.write = write_bytes,
	.erase = erase,
	.get_parameters = get_parameters,
#if ZEPHYR_VERSION_CODE >= ZEPHYR_VERSION(4, 1, 0)
	.get_size = get_size,
#endif
#ifdef CONFIG_FLASH_PAGE_LAYOUT
	.page_layout = get_layout,
#endif
};

/* memories.c has looked for the chip by now. An overlay may have made the bitstream's partition smaller. */
static int init(const struct device *device)
{
	hashsoc_flash_allow(PROTECTED_BYTES, SIZE_MAX);
	return hashsoc_flash_size ? 0 : -ENODEV;
}

DEVICE_DT_INST_DEFINE(0, init, NULL, NULL, NULL, POST_KERNEL, CONFIG_FLASH_INIT_PRIORITY, &api);
