/* A board's flash and DRAM, through Zephyr's interfaces. It overwrites the start of the second slot and of the storage. */
#include <hashsoc/algorithms.h>
#include <hashsoc/memory.h>
#include <zephyr/drivers/flash.h>
#include <zephyr/fs/nvs.h>
#include <zephyr/storage/flash_map.h>
#include <zephyr/ztest.h>

#define SECTOR HASHSOC_FLASH_SECTOR_BYTES
#define SLOT FIXED_PARTITION_OFFSET(slot1_partition)

static const struct device *const flash = DEVICE_DT_GET(DT_CHOSEN(zephyr_flash_controller));
static const uint8_t *const mapped = (const uint8_t *)DT_REG_ADDR(DT_CHOSEN(zephyr_flash));
static uint8_t message[1000], found[sizeof(message)];

static void before(void *unused)
{
	for (size_t i = 0; i < sizeof(message); i++)
		message[i] = (uint8_t)(7 * i + i / 256);
	zassert_true(device_is_ready(flash));
	zassert_ok(flash_erase(flash, SLOT, SECTOR));
}

ZTEST_SUITE(memories, NULL, NULL, before, NULL, NULL);

static void assert_hashes_as_the_message(const uint8_t *copy)
{
	uint8_t digest[32], expected[32];

	zassert_ok(hashsoc_hash(&hashsoc_sha256, HASHSOC_HW, copy, sizeof(message), digest));
	zassert_ok(hashsoc_hash(&hashsoc_sha256, HASHSOC_SW, message, sizeof(message), expected));
	zassert_mem_equal(digest, expected, sizeof(digest));
}

ZTEST(memories, test_a_slot_is_written_read_and_hashed_in_place)
{
	const struct flash_area *slot;

	zassert_ok(flash_area_open(FIXED_PARTITION_ID(slot1_partition), &slot));
	zassert_ok(flash_area_write(slot, 3, message, sizeof(message)));
	zassert_ok(flash_area_read(slot, 3, found, sizeof(found)));
	zassert_mem_equal(found, message, sizeof(message));
	assert_hashes_as_the_message(mapped + SLOT + 3);
	zassert_ok(flash_area_erase(slot, 0, SECTOR));
	zassert_ok(flash_area_read(slot, 3, found, 1));
	zassert_equal(found[0], flash_area_erased_val(slot));
}

ZTEST(memories, test_the_layout_is_the_chips)
{
	struct flash_pages_info page;

	zassert_equal(flash_get_page_count(flash), hashsoc_flash_size / SECTOR);
	zassert_ok(flash_get_page_info_by_offs(flash, SLOT + 1, &page));
	zassert_equal(page.start_offset, SLOT);
	zassert_equal(page.size, SECTOR);
	zassert_equal(flash_get_write_block_size(flash), 1);
}

ZTEST(memories, test_bad_ranges_are_refused)
{
	zassert_ok(flash_read(flash, hashsoc_flash_size - 1, found, 1));
	zassert_equal(flash_read(flash, hashsoc_flash_size - 1, found, 2), -EINVAL);
	zassert_equal(flash_read(flash, 1, found, SIZE_MAX), -EINVAL);
	zassert_equal(flash_read(flash, -1, found, 1), -EINVAL);
	zassert_equal(flash_write(flash, -1, message, 1), -EINVAL);
	zassert_equal(flash_write(flash, hashsoc_flash_size, message, 1), -EINVAL);
	zassert_equal(flash_erase(flash, SLOT + 1, SECTOR), -EINVAL);
	zassert_equal(flash_erase(flash, SLOT, SECTOR - 1), -EINVAL);
}

ZTEST(memories, test_bytes_that_were_not_erased_are_reported)
{
	zassert_ok(flash_write(flash, SLOT, "\x0f", 1));
	zassert_equal(flash_write(flash, SLOT, "\xf0", 1), -EIO);
}

ZTEST(memories, test_the_bitstream_is_protected)
{
	const off_t end = FIXED_PARTITION_SIZE(boot_partition);

	zassert_equal(flash_erase(flash, 0, SECTOR), -EACCES);
	zassert_equal(flash_write(flash, end - 1, message, 2), -EACCES);
	zassert_equal(mapped[end - 1], 0xff);
}

static volatile bool writing, woke_during_write;
static int read_result;

static void read_soon(void *unused1, void *unused2, void *unused3)
{
	k_sleep(K_TICKS(1));
	woke_during_write = writing;
	read_result = flash_read(flash, SLOT, found, sizeof(found));
}

ZTEST(memories, test_a_reader_waits_for_a_writer)
{
	static K_THREAD_STACK_DEFINE(stack, 1024);
	static struct k_thread reader;

	memset(found, 0, sizeof(found));
	k_thread_create(&reader, stack, K_THREAD_STACK_SIZEOF(stack), read_soon, NULL, NULL, NULL, 0, 0, K_NO_WAIT);
	writing = true;
	zassert_ok(flash_write(flash, SLOT, message, sizeof(message)));
	writing = false;
	k_thread_join(&reader, K_FOREVER);
	zassert_true(woke_during_write);
	zassert_ok(read_result);
	zassert_mem_equal(found, message, sizeof(message));
}

static volatile unsigned right_digests, wrong_digests;

static void hash_while_writing(void *engine, void *expected, void *unused)
{
	uint8_t digest[32];

	while (writing) {
		const int error = hashsoc_hash(&hashsoc_sha256, (enum hashsoc_engine)engine, mapped, SECTOR, digest);

		if (error || memcmp(digest, expected, sizeof(digest)))
			wrong_digests++;
		else
			right_digests++;
	}
}

static void hash_beside_a_writer(enum hashsoc_engine engine, int priority)
{
	static K_THREAD_STACK_DEFINE(stack, 2048);
	static struct k_thread reader;
	uint8_t expected[32];

	zassert_ok(hashsoc_hash(&hashsoc_sha256, HASHSOC_HW, mapped, SECTOR, expected));
	right_digests = wrong_digests = 0;
	writing = true;
	k_thread_create(&reader, stack, K_THREAD_STACK_SIZEOF(stack), hash_while_writing, (void *)engine, expected, NULL,
			priority, 0, K_NO_WAIT);
	zassert_ok(flash_write(flash, SLOT, message, sizeof(message)));
	zassert_ok(flash_erase(flash, SLOT, 2 * SECTOR));
	writing = false;
	k_thread_join(&reader, K_FOREVER);
	zassert_equal(wrong_digests, 0);
	zassert_true(right_digests > 0);
}

ZTEST(memories, test_software_hashes_the_mapping_beside_a_writer)
{
	k_sched_time_slice_set(1, 0);
	hash_beside_a_writer(HASHSOC_SW, CONFIG_ZTEST_THREAD_PRIORITY);
	k_sched_time_slice_set(0, 0);
}

/* The writer runs only while the reader sleeps on a job. */
ZTEST(memories, test_hardware_hashes_the_mapping_above_a_writer)
{
	hash_beside_a_writer(HASHSOC_HW, CONFIG_ZTEST_THREAD_PRIORITY - 1);
}

ZTEST(memories, test_the_storage_keeps_a_value)
{
	static struct nvs_fs first = {
		.flash_device = FIXED_PARTITION_DEVICE(storage_partition),
		.offset = FIXED_PARTITION_OFFSET(storage_partition),
		.sector_size = SECTOR,
		.sector_count = 2,
	}, second;

	second = first;
	zassert_ok(flash_erase(flash, first.offset, 2 * SECTOR));
	zassert_ok(nvs_mount(&first));
	zassert_equal(nvs_write(&first, 1, message, 99), 99);
	zassert_ok(nvs_mount(&second));
	zassert_equal(nvs_read(&second, 1, found, sizeof(found)), 99);
	zassert_mem_equal(found, message, 99);
}

ZTEST(memories, test_a_variable_may_lie_in_dram)
{
	static uint8_t large[1 << 20] __attribute__((section("DRAM")));
	uint8_t *const copy = large + sizeof(large) - sizeof(message);

	zassert_equal((uintptr_t)large, DT_REG_ADDR(DT_NODELABEL(dram)));
	assert_hashes_as_the_message(memcpy(copy, message, sizeof(message)));
}
