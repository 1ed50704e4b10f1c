SECTION_PROLOGUE(data_image, (NOLOAD),)
{
	__data_image = .;
	. += ABSOLUTE(__data_region_end) - ABSOLUTE(__data_region_start);
} GROUP_LINK_IN(RAMABLE_REGION)
