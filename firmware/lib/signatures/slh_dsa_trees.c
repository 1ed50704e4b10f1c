#include "slh_dsa_trees.h"

#define PLAN(type, paths) ((unsigned)(type) << 8 | (paths))

_Static_assert(2 * SMALL_LEAVES == LIST_JOBS, "a small tree's leaves fill one list, so its nodes start the other");
_Static_assert(2 * SMALL_LEAVES * MOST_VALUE_BYTES <= ROOM_BYTES, "the room holds a small tree");

/* The address that a planned job will hash. */
static inline struct address *address_in(const struct row *row, size_t job)
{
	return (struct address *)&row->label[job];
}

/* For `count` planned jobs from `job` on. `first` is a multiple of `count`, so only the last byte differs. */
ALWAYS_INLINED void set_tree_indices(const struct row *row, size_t job, uint32_t first, uint8_t count)
{
#pragma GCC unroll 16
	for (uint8_t i = 0; i < count; i++)
		address_in(row, job + i)->label.words[3] = big_endian(first) + big_endian(i);
}

/* For each path a copy of a sibling, then for each an H. */
static inline void plan_level(struct row row, struct address adrs, unsigned count, size_t n)
{
	for (unsigned i = 0; i < count; i++)
		add_copy(&row, NULL, n, NULL);
	for (unsigned i = 0; i < count; i++)
		h(&row, adrs, NULL, NULL);
}

HOT void hashsoc_roots_from_paths(struct hashes *hashes, enum address_type type, uint32_t key_pair,
				  const struct paths *paths, uint8_t *room)
{
	const size_t n = hashes->set.n, auth_stride = paths->stride;
	const unsigned height = paths->height, count = paths->count;
	const uint32_t *const leaves = paths->leaves;

	for (unsigned j = 0; j < height; j++) {
		const struct row row = row_for_h(hashes, 2 * count);
		const uint8_t *sibling = paths->auth + j * n;
		const size_t stride = j + 1 == height ? n : 3 * n;
		uint8_t *node = room + n, *parent = j + 1 == height ? room : node;

		if (!is_planned(&hashes->queue, &row, PLAN(type, count)))
			plan_level(row, address_of(type, key_pair), count, n);
		for (unsigned i = 0; i < count; i++, sibling += auth_stride, node += 3 * n, parent += stride) {
			const uint32_t index = leaves[i] >> j;
			uint8_t *const pair = node - index % 2 * n;

			redirect(&row.job[i], sibling, node + n - index % 2 * 2 * n);
			redirect(&row.job[count + i], pair, parent);
			set_tree_height(address_in(&row, i), (uint8_t)(j + 1));
			set_tree_index(address_in(&row, i), index / 2);
		}
	}
}

OUT_OF_LINE void plan_leaves(struct row row, const struct hashes *hashes, uint32_t key_pair)
{
	for (uint32_t i = 0; i < SMALL_LEAVES; i++)
		fors_sk_gen(&row, hashes, key_pair, 0, small_node(hashes, i, 0));
	for (uint32_t i = 0; i < SMALL_LEAVES; i++)
		f(&row, address_of(FORS_TREE, key_pair), small_node(hashes, i, 0), small_node(hashes, i, 0));
}

OUT_OF_LINE void plan_nodes(struct row row, const struct hashes *hashes, uint32_t key_pair)
{
	struct address adrs = address_of(FORS_TREE, key_pair);

	for (uint8_t z = 1; z <= SMALL_HEIGHT; z++) {
		set_tree_height(&adrs, z);
		for (uint32_t i = 0; i < SMALL_LEAVES >> z; i++)
			h(&row, adrs, small_node(hashes, 2 * i, z - 1), small_node(hashes, i, z));
	}
}

void hashsoc_fors_small_tree(struct hashes *hashes, uint32_t key_pair, uint32_t i)
{
	struct row row = row_for_f(hashes, 2 * SMALL_LEAVES);

	if (!is_planned(&hashes->queue, &row, PLAN(FORS_PRF, 0)))
		plan_leaves(row, hashes, key_pair);
	set_tree_indices(&row, 0, i * SMALL_LEAVES, SMALL_LEAVES);
	set_tree_indices(&row, SMALL_LEAVES, i * SMALL_LEAVES, SMALL_LEAVES);

	row = row_for_h(hashes, SMALL_LEAVES - 1);
	if (!is_planned(&hashes->queue, &row, PLAN(FORS_TREE, 0)))
		plan_nodes(row, hashes, key_pair);
#pragma GCC unroll 4
	for (uint8_t width = SMALL_LEAVES / 2; width; width /= 2)
		set_tree_indices(&row, SMALL_LEAVES - 2 * width, i * width, width);
}
