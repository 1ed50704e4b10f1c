/*
 * The board's side of MCUboot. An image is copied to RAM, and that copy is both verified and run: the flash can change at
 * any time, and code that ran from it could not write to it.
 */
#include "guard.h"
#include "slots.h"
#include "watchdog.h"

#include <bootutil/bootutil.h>
#include <bootutil/image.h>
#include <bootutil/mcuboot_status.h>
#include <bootutil/ramload.h>
#include <hashsoc/cpu.h>
#include <hashsoc/stop.h>
#include <zephyr/kernel.h>
#include <zephyr/sys/reboot.h>

#define APPLICATION_RAM DT_NODELABEL(application_ram)

/* By default it would be MCUboot's own RAM, where an image that is not yet verified could overwrite MCUboot. */
int boot_get_image_exec_ram_info(uint32_t image, uint32_t *start, uint32_t *size)
{
	*start = DT_REG_ADDR(APPLICATION_RAM);
	*size = DT_REG_SIZE(APPLICATION_RAM);
	return 0;
}

#ifdef CONFIG_BOARD_HASHSOC_TRIAL

#define SECTOR_BYTES DT_PROP(DT_CHOSEN(zephyr_flash), erase_block_size)

static bool has_image(off_t slot)
{
	uint32_t magic;

	return flash_read(FLASH, slot, &magic, sizeof(magic)) == 0 && magic == IMAGE_MAGIC;
}

/* An image with no other beside it is never given up: there would be nothing to go back to. */
static void begin_trial(off_t slot)
{
	const bool can_revert = has_image(slot == SLOT_0 ? SLOT_1 : SLOT_0);

	if (has_mark(slot, KEPT))
		return;
	if (!has_mark(slot, TRIED)) {
		if (set_mark(slot, TRIED) == 0 && can_revert)
			watchdog_start(CONFIG_BOARD_HASHSOC_TRIAL_MS, true);
	} else if (can_revert && flash_erase(FLASH, slot, SECTOR_BYTES) == 0) {
		(void)flash_erase(FLASH, slot + SLOT_BYTES - SECTOR_BYTES, SECTOR_BYTES); /* the marks */
		printk("The image in slot %d failed its trial, and is erased\n", slot == SLOT_1);
		while (!HASHSOC_CSR_UART_TXEMPTY) {
		}
		sys_reboot(SYS_REBOOT_COLD);
	}
}

#endif

static const struct boot_rsp *choice;

fih_ret __real_boot_go(struct boot_rsp *response);

/* MCUboot's hooks are not told which image was chosen, and no public call says. */
fih_ret __wrap_boot_go(struct boot_rsp *response)
{
	const fih_ret result = __real_boot_go(response);

	choice = response;
#ifdef CONFIG_BOARD_HASHSOC_TRIAL
	if (FIH_EQ(result, FIH_SUCCESS))
		begin_trial(response->br_image_off);
#endif
	return result;
}

#ifdef CONFIG_BOARD_HASHSOC_MCUBOOT_JUMP

void mcuboot_status_change(mcuboot_status_type_t status)
{
	if (status == MCUBOOT_STATUS_NO_BOOTABLE_IMAGE_FOUND && !IS_ENABLED(CONFIG_BOOT_SERIAL_NO_APPLICATION))
		hashsoc_tell_end("MCUboot found no image that it may start", NULL);
	if (status != MCUBOOT_STATUS_BOOTABLE_IMAGE_FOUND)
		return;

	const struct image_header *const verified = (const void *)choice->br_hdr->ih_load_addr;

	(void)irq_lock();
	IF_ENABLED(CONFIG_BOARD_HASHSOC_GUARD, (sys_write32(0, STACK_LIMIT);))
	hashsoc_invalidate_instruction_cache();
	((void (*)(void))((uintptr_t)verified + verified->ih_hdr_size))();
}

#endif
