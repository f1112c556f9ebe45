/* What a directory may hold. */
#include "directory.h"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

static bool has_file(const struct directory *directory, const char *name)
{
    struct stat found;
    return fstatat(ph_fd(directory->folder), name, &found, 0) == 0 && S_ISREG(found.st_mode);
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_named_after_file(const struct kind *kind, const char *name, const char *infix)
{
    return starts_with(name, kind->file) && starts_with(name + strlen(kind->file), infix);
}

static int refuse(const struct directory *directory, const char *name)
{
    const struct kind *kinds[] = {&ph_mailbox_kind, &ph_service_kind, &ph_topic_kind, NULL};
    const char *noun = directory->kind->noun;
    for (const struct kind **other = kinds; *other != NULL; other++) {
        if (*other != directory->kind && has_file(directory, (*other)->file) && has_file(directory, "locks")) {
            return FAIL(PIGEONHOLE_BAD_FILE, "%s is a %s, not a %s; use it as one, or choose another name",
                        directory->path, (*other)->noun, noun);
        }
    }
    return FAIL(PIGEONHOLE_BAD_FILE,
                "%s is not a %s: it holds '%s'; check the path, as a %s needs a directory of its own", directory->path,
                noun, name, noun);
}

static bool may_stay(const struct directory *directory, const char *name, const struct stat *found)
{
    if (strcmp(name, "locks") == 0) {
        return S_ISREG(found->st_mode) && found->st_size == 0;
    }
    if (strcmp(name, directory->kind->file) == 0) {
        return S_ISREG(found->st_mode);
    }
    return strcmp(name, "bell") != 0 && has_file(directory, directory->kind->file);
}

static int check_entry(const struct directory *directory, const char *name, enum removal removal)
{
    struct stat found;
    int folder = ph_fd(directory->folder);
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || fstatat(folder, name, &found, AT_SYMLINK_NOFOLLOW) != 0) {
        return 0;
    }
    bool is_draft = is_named_after_file(directory->kind, name, ".draft-");
    bool is_bell = S_ISSOCK(found.st_mode) && (strcmp(name, "bell") == 0 || starts_with(name, "bell-"));
    if (!is_draft && !is_bell && !is_named_after_file(directory->kind, name, ".kept-")) {
        return may_stay(directory, name, &found) ? 0 : refuse(directory, name);
    }
    if (removal == REMOVE_LEFTOVERS || (removal == REMOVE_DRAFTS && is_draft)) {
        unlinkat(folder, name, 0);
    }
    return 0;
}

int ph_check_contents(const struct directory *directory, enum removal removal)
{
    int folder = openat(ph_fd(directory->folder), ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *entries = folder < 0 ? NULL : fdopendir(folder);
    if (entries == NULL) {
        int failure = FAIL_ERRNO("cannot list %s", directory->path);
        if (folder >= 0) {
            close(folder);
        }
        return failure;
    }
    int result = 0;
    for (struct dirent *entry = readdir(entries); entry != NULL && result == 0; entry = readdir(entries)) {
        result = check_entry(directory, entry->d_name, removal);
    }
    closedir(entries);
    return result;
}
