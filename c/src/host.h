/* What the library asks of the machine. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

/** Monotonic nanoseconds. */
int64_t ph_now(void);

uint64_t ph_random(void);

/** Gives zeros if the id is hidden. */
void ph_boot_id(uint64_t id[2]);

/** Whether the file is on a file system that no reboot leaves anything of. */
bool ph_is_in_memory(int file);

bool ph_is_newer_than_boot(const struct stat *file);
