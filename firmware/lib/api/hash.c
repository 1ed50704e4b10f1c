/* One-shot hashes. */
#include "engines.h"

bool hashsoc_has(const struct hashsoc_algorithm *algorithm, enum hashsoc_engine engine)
{
	return check_engine(algorithm, engine) == 0;
}

HOT_WHOLE int hashsoc_hash(const struct hashsoc_algorithm *algorithm, enum hashsoc_engine engine, const void *data,
			   size_t size, void *digest)
{
	const bool in_hardware = hashsoc_likely(engine == HASHSOC_HW && algorithm && algorithm->core);
	int error = in_hardware ? 0 : check_engine(algorithm, engine);

	if (error || (error = check_ranges(data, size, digest, algorithm->digest_bytes)))
		return error;
	if (hashsoc_likely(in_hardware))
		return hashsoc_hardware_hash(algorithm, data, size, digest);
	return hashsoc_software_hash(algorithm, data, size, digest);
}

HOT_REST int hashsoc_xof(const struct hashsoc_algorithm *algorithm, enum hashsoc_engine engine, const void *data,
			 size_t size, void *output, size_t output_bytes)
{
	struct hashsoc_context empty;
	int error = check_engine(algorithm, engine);

	if (error || (error = check_ranges(data, size, output, output_bytes)))
		return error;
	if (!algorithm->extendable)
		return -ENOTSUP;
	note_opened(&empty, algorithm, engine, HASHSOC_FOR_HASH);
	return output_bytes ? ON_ENGINE(engine, conclude, &empty, data, size, output, output_bytes) : 0;
}

int hashsoc_hash_segments(const struct hashsoc_algorithm *algorithm, enum hashsoc_engine engine,
			  const struct hashsoc_segment *segments, size_t count, void *digest)
{
	int error = check_engine(algorithm, engine);

	if (error)
		return error;
	if (count > SIZE_MAX / sizeof(*segments) ||
	    check_ranges(segments, count * sizeof(*segments), digest, algorithm->digest_bytes))
		return -EFAULT;
	for (size_t i = 0; i < count; i++) {
		if (!hashsoc_readable(segments[i].data, segments[i].size))
			return -EFAULT;
	}
	return ON_ENGINE(engine, hash_segments, algorithm, segments, count, digest);
}
