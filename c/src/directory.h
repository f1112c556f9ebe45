/* An open mailbox, service or topic: a directory with `locks` and one mapped file. */
#pragma once

#include "descriptors.h"
#include "error.h"
#include "words.h"

#include <limits.h>
#include <sys/stat.h>

enum { FORMAT_VERSION = 1, HEADER_BYTES = 1024, PAGE = 4096, MAX_PEERS = 1024, FEATURE_COUNTS = 1 };

struct header {
    char magic[8];
    uint32_t version;
    uint32_t peers;
    uint32_t bytes;
    uint32_t latest_tags;
    uint64_t required_features;
    word optional_features;
    uint64_t id;
    uint64_t boot_id[2];
    word file_inode;
    word locks_inode;
    uint32_t latest_bytes;
    char reserved[932];
    word abandonments;
};
LIES_AT(header, latest_bytes, 80);
LIES_AT(header, abandonments, HEADER_BYTES - 8);

/** The sizes that a header states. In options, 0 is unstated. */
struct sizes {
    uint32_t peers; /* slots, cells or seats */
    uint32_t bytes; /* of a slot, of a call's message, or of the ring */
    uint32_t latest_tags;
    uint32_t latest_bytes;
};

/** The creator allocates the control part. Each slot or cell behind it is allocated by its first user. */
struct geometry {
    struct sizes sizes;
    size_t control_bytes;
    size_t part_bytes;
};

struct directory;

/** What differs between a mailbox, a service and a topic. */
struct kind {
    const char *noun;
    const char *file;
    const char *magic;
    /** Checks the sizes, as arguments, and works out the rest of the geometry. */
    int (*measure)(struct geometry *geometry);
    void (*describe)(struct sizes sizes, char *text, size_t capacity);
    /** Whether a slot or a cell has left epoch 0. NULL if the file has no such parts. */
    bool (*is_part_used)(const struct directory *directory, uint32_t index);
    /** Whether the file holds nothing that is worth keeping after a reboot. */
    bool (*is_spent)(const struct directory *directory);
    /** Makes every peer's next call fail. */
    void (*evict_peers)(const struct directory *directory);
};

extern const struct kind ph_mailbox_kind;
extern const struct kind ph_service_kind;
extern const struct kind ph_topic_kind;

struct directory {
    const struct kind *kind;
    struct geometry geometry;
    struct mapping mapping;
    struct descriptor folder;
    struct descriptor locks; /* holds the lock that says that the directory is open */
    struct descriptor file;
    uint64_t id;
    uint64_t abandonments;
    atomic_size_t users;      /* the handle and the open ends, which keep the files open */
    atomic_size_t references; /* those and the retained ends, which keep the addresses */
    char path[PATH_MAX];
};

/** What an opener asks for. */
struct wanted {
    struct sizes stated;
    struct sizes defaults;
    const char *unix_group;
    bool must_exist;
    const uint64_t *reserved;
};

static inline struct header *header_of(const struct directory *directory)
{
    return (struct header *)directory->mapping.base;
}

static inline size_t part_offset(const struct directory *directory, uint32_t index)
{
    return directory->geometry.control_bytes + directory->geometry.part_bytes * index;
}

static inline size_t file_bytes(const struct geometry *geometry)
{
    return geometry->control_bytes + geometry->part_bytes * geometry->sizes.peers;
}

static inline bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* open.c */

/** Opens or creates. The handle has `handle_bytes` of zeros, and starts with its directory. */
int ph_open(const struct kind *kind, const char *where, const struct wanted *wanted, size_t handle_bytes,
            struct directory **opened);

/** Refuses options that a later release would give a meaning. */
int ph_check_reserved(const uint64_t reserved[4]);

/** Opens or creates `locks`, and takes a lock of that type on the range of those who have the directory open. */
int ph_enter(struct directory *directory, short type);

/* delete.c */

int ph_delete(const struct kind *kind, const char *where);

/* contents.c */

enum removal { REMOVE_NOTHING, REMOVE_DRAFTS, REMOVE_LEFTOVERS };

/** Refuses a directory that holds something else. The leftovers are drafts, kept files and bells. */
int ph_check_contents(const struct directory *directory, enum removal removal);

/* data_file.c */

/** The result of a step that lost a race, and should start again. It comes with a message, for the last try. */
enum { LOST_RACE = -100 };

/** Checks the magic, and reads what there is of the header. */
int ph_read_header(const struct directory *directory, struct header *header, struct stat *file);

/** Opens, checks and maps the file. Returns 1, or 0 if there is none. */
int ph_load_file(struct directory *directory);

/** Creates the file by way of a draft. Unless it is to replace one, another creator's file will do. */
int ph_create_file(const struct directory *directory, const struct geometry *geometry, gid_t group, bool replace);

/** Gives space to a range of a file and keeps what it holds, so that no access to it can raise SIGBUS. */
int ph_allocate(const struct directory *directory, int file, size_t offset, size_t bytes);

/* adopt.c */

/** Resets a file from an earlier boot, prepares a copy, and refuses a file whose `locks` was replaced. */
int ph_adopt(struct directory *directory);

/* directory.c */

void ph_directory_use(struct directory *directory);
/** Undoes a use, but keeps the addresses until the release. */
void ph_directory_leave(struct directory *directory);
void ph_directory_release(struct directory *directory);
/** Leaves and releases. Accepts NULL. */
void ph_directory_close(struct directory *directory);

/** Fails after a fork, or once a peer has found the directory gone. It makes no system call. */
int ph_check_current(const struct directory *directory);

/** Also looks whether the path still leads to these files, and evicts every peer if it does not. */
int ph_check_in_place(const struct directory *directory);

/** Explains why an end's epoch is no longer its own. */
COLD int ph_lost(const struct directory *directory, const char *peer);

/** Returns 1 if the holder of that epoch is alive, or else 0. */
int ph_is_alive(const struct directory *directory, uint32_t role, uint64_t epoch);

/** The same for a receiver, a responder or a publisher, with a check of the files. */
int ph_has_lead(const struct directory *directory, word *epoch);
