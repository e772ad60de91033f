/* Goes before a source, so that it builds only if it uses nothing that tells a split launch from a
 * whole one, even through macros. Drivers define some of these names as macros themselves. */

/* These tell the pieces of a split launch apart, but say nothing of the work-group. */
#ifndef WGTUNE_MAY_SEE_RANGE
#undef get_global_size
#undef get_global_offset
#undef get_global_linear_id
#pragma GCC poison get_global_size get_global_offset get_global_linear_id
#endif

#undef get_group_id
#undef get_num_groups
#undef get_local_id
#undef get_local_size
#undef get_local_linear_id
#undef get_enqueued_local_size
#undef local
#undef __local
#undef barrier
#undef work_group_barrier
#undef async_work_group_copy
#undef async_work_group_strided_copy
#undef async_work_group_copy_2D2D
#undef async_work_group_copy_3D3D
#undef wait_group_events
#undef to_local
#undef get_sub_group_size
#undef get_max_sub_group_size
#undef get_num_sub_groups
#undef get_enqueued_num_sub_groups
#undef get_sub_group_id
#undef get_sub_group_local_id
#undef sub_group_barrier
#undef asm
#undef __asm
#undef __asm__
#undef enqueue_kernel
#undef work_group_all
#undef work_group_any
#undef work_group_broadcast
#undef work_group_reduce_add
#undef work_group_reduce_min
#undef work_group_reduce_max
#undef work_group_scan_inclusive_add
#undef work_group_scan_inclusive_min
#undef work_group_scan_inclusive_max
#undef work_group_scan_exclusive_add
#undef work_group_scan_exclusive_min
#undef work_group_scan_exclusive_max
#undef sub_group_all
#undef sub_group_any
#undef sub_group_broadcast
#undef sub_group_reduce_add
#undef sub_group_reduce_min
#undef sub_group_reduce_max
#undef sub_group_scan_inclusive_add
#undef sub_group_scan_inclusive_min
#undef sub_group_scan_inclusive_max
#undef sub_group_scan_exclusive_add
#undef sub_group_scan_exclusive_min
#undef sub_group_scan_exclusive_max
#undef sub_group_elect
#undef sub_group_ballot
#undef sub_group_broadcast_first
#undef sub_group_shuffle
#undef sub_group_shuffle_xor
#undef sub_group_shuffle_up
#undef sub_group_shuffle_down
#undef intel_sub_group_shuffle
#undef intel_sub_group_shuffle_xor
#undef intel_sub_group_shuffle_up
#undef intel_sub_group_shuffle_down
#undef intel_sub_group_block_read
#undef intel_sub_group_block_write

#pragma GCC poison get_group_id
#pragma GCC poison get_num_groups get_local_id get_local_size get_local_linear_id
#pragma GCC poison get_enqueued_local_size local __local barrier work_group_barrier
#pragma GCC poison async_work_group_copy async_work_group_strided_copy async_work_group_copy_2D2D
#pragma GCC poison async_work_group_copy_3D3D wait_group_events to_local get_sub_group_size
#pragma GCC poison get_max_sub_group_size get_num_sub_groups get_enqueued_num_sub_groups
#pragma GCC poison get_sub_group_id get_sub_group_local_id sub_group_barrier asm __asm __asm__
#pragma GCC poison enqueue_kernel work_group_all work_group_any work_group_broadcast
#pragma GCC poison work_group_reduce_add work_group_reduce_min work_group_reduce_max
#pragma GCC poison work_group_scan_inclusive_add work_group_scan_inclusive_min
#pragma GCC poison work_group_scan_inclusive_max work_group_scan_exclusive_add
#pragma GCC poison work_group_scan_exclusive_min work_group_scan_exclusive_max sub_group_all
#pragma GCC poison sub_group_any sub_group_broadcast sub_group_reduce_add sub_group_reduce_min
#pragma GCC poison sub_group_reduce_max sub_group_scan_inclusive_add sub_group_scan_inclusive_min
#pragma GCC poison sub_group_scan_inclusive_max sub_group_scan_exclusive_add
#pragma GCC poison sub_group_scan_exclusive_min sub_group_scan_exclusive_max sub_group_elect
#pragma GCC poison sub_group_ballot sub_group_broadcast_first sub_group_shuffle
#pragma GCC poison sub_group_shuffle_xor sub_group_shuffle_up sub_group_shuffle_down
#pragma GCC poison intel_sub_group_shuffle intel_sub_group_shuffle_xor intel_sub_group_shuffle_up
#pragma GCC poison intel_sub_group_shuffle_down intel_sub_group_block_read
#pragma GCC poison intel_sub_group_block_write
