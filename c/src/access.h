/* Who may use the files: their owner alone, or a Unix group too. */
#pragma once

#include <stdbool.h>
#include <sys/stat.h>

#define NO_GROUP ((gid_t)-1)

enum { PRIVATE_FILE = 0600, PRIVATE_DIRECTORY = 0700, SHARED_FILE = 0660, SHARED_DIRECTORY = 0770 };

/** Finds a group by its name or number. NULL gives NO_GROUP. */
int ph_find_group(const char *name, gid_t *group);

/** Creates a directory and its parents, unless they exist. A shared one appears with its `locks` already shared. */
int ph_make_directory(const char *path, gid_t group);

bool ph_is_shared_with(const struct stat *file, gid_t group);

/** Shares an open file or directory, unless the group is NO_GROUP. `path` is for the error. */
int ph_share(int file, gid_t group, const char *path);

/** Gives an entry of a directory the group and permissions of an open file. Returns false with errno. */
bool ph_copy_access(int model, int directory, const char *name);
