/*
 * memcpy and memset, which are much of a short hash's cost.
 *
 * A store takes two cycles, since the cache writes through, so all goes by words, and other work hides between the
 * stores. A taken branch costs up to four, so aligned words take none. The rest jumps into a run of stores.
 */

/* The group is one of those in driver/hardware.h. */
	.macro	function name, group
	.section .text.hot.\group\().\name, "ax"
	.balign	4
	.weak	\name
	.type	\name, @function
\name:
	.endm

/* a0 = to, a1 = from, a2 = size. a3 walks along `to`, and a4 is its end. */
	function memcpy, 3
	or	t0, a0, a1
	andi	t0, t0, 3
	mv	a3, a0
	add	a4, a0, a2
	bnez	t0, .Lunaligned
.Laligned:
	andi	t0, a2, -32
	beqz	t0, .Lunder_32
	add	a5, a3, t0
1:	lw	t0, 0(a1)
	lw	t1, 4(a1)
	lw	t2, 8(a1)
	sw	t0, 0(a3)
	lw	t0, 12(a1)
	sw	t1, 4(a3)
	lw	t1, 16(a1)
	sw	t2, 8(a3)
	lw	t2, 20(a1)
	sw	t0, 12(a3)
	lw	t0, 24(a1)
	sw	t1, 16(a3)
	lw	t1, 28(a1)
	sw	t2, 20(a3)
	addi	a1, a1, 32
	sw	t0, 24(a3)
	addi	a3, a3, 32
	sw	t1, -4(a3)
	bne	a3, a5, 1b
	bne	a3, a4, .Lunder_32
	ret
.Lunder_32:
	andi	t0, a2, 28
	add	a1, a1, t0
	add	a3, a3, t0
	slli	t0, t0, 1
2:	auipc	t1, %pcrel_hi(.Lbytes)
	sub	t1, t1, t0
	jr	%pcrel_lo(2b)(t1)
	.irp	at, 28, 24, 20, 16, 12, 8, 4
	lw	t0, -\at(a1)
	sw	t0, -\at(a3)
	.endr
.Lbytes:
	bne	a3, a4, .Llast_bytes
	ret
.Llast_bytes: /* one to three: the first, the middle and the last */
	andi	t0, a2, 2
	srli	t0, t0, 1
	add	t1, a1, t0
	sub	t2, a4, a3
	add	t2, t2, a1
	lbu	t3, 0(a1)
	lbu	t1, 0(t1)
	lbu	t2, -1(t2)
	sb	t3, 0(a3)
	add	t0, t0, a3
	sb	t1, 0(t0)
	sb	t2, -1(a4)
	ret

.Lunaligned:
	sltiu	t0, a2, 20
	beqz	t0, .Llong
	andi	a5, a2, -4
	beqz	a5, .Lbytes
	add	a5, a5, a3
1:	lbu	t0, 0(a1)
	lbu	t1, 1(a1)
	lbu	t2, 2(a1)
	sb	t0, 0(a3)
	lbu	t0, 3(a1)
	sb	t1, 1(a3)
	addi	a1, a1, 4
	sb	t2, 2(a3)
	addi	a3, a3, 4
	sb	t0, -1(a3)
	bne	a3, a5, 1b
	bne	a3, a4, .Llast_bytes
	ret

.Llong: /* Three bytes reach the target's first whole word, wherever that is. */
	lbu	t0, 0(a1)
	lbu	t1, 1(a1)
	lbu	t2, 2(a1)
	neg	t3, a0
	sb	t0, 0(a0)
	andi	t3, t3, 3
	sb	t1, 1(a0)
	add	a1, a1, t3
	sb	t2, 2(a0)
	add	a3, a0, t3
	sub	a2, a2, t3
	andi	t3, a1, 3
	beqz	t3, .Laligned

	/* Each word is made of two of the source's. None is read that holds no byte of it. */
	sub	a6, a1, t3
	lw	t0, 0(a6)
	slli	t3, t3, 3
	neg	t4, t3
	andi	t1, a2, -4
	add	a5, a3, t1
	add	a1, a1, t1
	andi	t1, a2, 4
	beqz	t1, 3f
	mv	t1, t0
	addi	a6, a6, -4
	addi	a3, a3, -4
	lw	t0, 8(a6)
	j	4f
3:	lw	t1, 4(a6)
	srl	t2, t0, t3
	lw	t0, 8(a6)
	sll	t5, t1, t4
	or	t2, t2, t5
	sw	t2, 0(a3)
4:	srl	t1, t1, t3
	sll	t5, t0, t4
	addi	a3, a3, 8
	or	t1, t1, t5
	addi	a6, a6, 8
	sw	t1, -4(a3)
	bne	a3, a5, 3b
	bne	a3, a4, .Llast_bytes
	ret
	.size	memcpy, . - memcpy

/* a0 = to, a1 = value, a2 = size. */
	function memset, 4
	andi	a1, a1, 0xff
	slli	t1, a1, 8
	andi	t0, a0, 3
	or	a1, a1, t1
	slli	t1, a1, 16
	mv	a3, a0
	add	a4, a0, a2
	or	a1, a1, t1
	bnez	t0, .Lfill_unaligned
.Lfill_aligned:
	/* The first turn is short, and takes the words that are over a multiple of 16. */
	andi	t0, a2, 60
	andi	a5, a4, -4
1:	auipc	t1, %pcrel_hi(.Lturn_end)
	sub	t1, t1, t0
	add	a3, a3, t0
	jr	%pcrel_lo(1b)(t1)
.Lturn:
	addi	a3, a3, 64
	.irp	at, 64, 60, 56, 52, 48, 44, 40, 36, 32, 28, 24, 20, 16, 12, 8, 4
	sw	a1, -\at(a3)
	.endr
.Lturn_end:
	bne	a3, a5, .Lturn
.Lfill_bytes:
	bne	a3, a4, .Lfill_last_bytes
	ret
.Lfill_last_bytes:
	andi	t0, a2, 2
	sb	a1, 0(a3)
	srli	t0, t0, 1
	sb	a1, -1(a4)
	add	t0, t0, a3
	sb	a1, 0(t0)
	ret

.Lfill_unaligned:
	sltiu	t0, a2, 3
	bnez	t0, .Lfill_bytes
	sb	a1, 0(a0)
	addi	a3, a0, 3
	sb	a1, 1(a0)
	andi	a3, a3, -4
	sb	a1, 2(a0)
	sub	a2, a4, a3
	j	.Lfill_aligned
	.size	memset, . - memset
