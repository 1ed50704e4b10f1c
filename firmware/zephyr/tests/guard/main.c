/* Reads a letter, and does what it stands for. All but 'v' must end in a fatal error. */
#include <hashsoc/signatures.h>
#include <zephyr/drivers/uart.h>
#include <zephyr/kernel.h>

static K_THREAD_STACK_DEFINE(stack, 1024);
static struct k_thread thread;
static struct k_work work;
static struct k_timer timer;
static K_SEM_DEFINE(finished, 0, 1);
static void (*job)(void);

static __attribute__((noinline)) int descend(volatile int depth)
{
	return depth ? descend(depth - 1) + depth : 0;
}

static void overflow(void)
{
	descend(100000);
}

/* It writes nothing, and is over before interrupts could be on again. */
static __attribute__((noinline)) void step_over(void)
{
	char frame[20000];

	__asm__ volatile("" : : "r"(frame));
}

/* Zeros take the same way as a true signature, to its last comparison. */
static void verify(void)
{
	static const uint8_t zeros[49856];
	const int sha2 = hashsoc_slh_dsa_verify("SLH-DSA-SHA2-128f", HASHSOC_HW, zeros, 32, "", 0, NULL, 0, zeros, 17088);
	const int shake = hashsoc_slh_dsa_verify("SLH-DSA-SHAKE-256f", HASHSOC_HW, zeros, 64, "", 0, NULL, 0, zeros, 49856);

	printk("%s\n", sha2 == -EBADMSG && shake == -EBADMSG ? "refused" : "wrong");
}

static void do_job(void)
{
	job();
	k_sem_give(&finished);
}

static void run_in_thread(void *unused1, void *unused2, void *unused3)
{
	do_job();
}

static void run_as_work(struct k_work *unused)
{
	do_job();
}

static void run_in_handler(struct k_timer *unused)
{
	do_job();
}

static void run(void (*next)(void), char where)
{
	job = next;
	if (where == 't')
		k_thread_create(&thread, stack, sizeof(stack), run_in_thread, NULL, NULL, NULL, 1, 0, K_NO_WAIT);
	else if (where == 'w')
		k_work_submit(&work);
	else if (where == 'i')
		k_timer_start(&timer, K_TICKS(1), K_NO_WAIT);
	else
		do_job();
	k_sem_take(&finished, K_FOREVER);
}

int main(void)
{
	unsigned char letter;

	k_work_init(&work, run_as_work);
	k_timer_init(&timer, run_in_handler, NULL);
	while (uart_poll_in(DEVICE_DT_GET(DT_CHOSEN(zephyr_console)), &letter)) {
	}
	switch (letter) {
	case 'v':
		for (const char *where = "mwi"; *where; where++)
			run(verify, *where);
		break;
	case 'l':
		(void)irq_lock();
		overflow();
		break;
	case 's':
		run(step_over, 'i');
		break;
	case 'n':
		(void)sys_read32(0x30000000);
		break;
	default:
		run(overflow, letter);
	}
	printk("survived\n");
	return 0;
}
