#include "mailbox.h"

#include "locks.h"
#include "sizes.h"
#include "sweep.h"

#include <stdio.h>

enum { DEFAULT_SENDERS = 32 };

static int measure(struct geometry *geometry)
{
    struct sizes sizes = {.peers = geometry->sizes.peers, .bytes = geometry->sizes.bytes};
    TRY(check_range("senders", sizes.peers, MAX_PEERS));
    TRY(check_ring_bytes("slot bytes", sizes.bytes));
    *geometry = (struct geometry){sizes, round_up(TABLE_OFFSET + sizeof(struct slot) * sizes.peers, PAGE), sizes.bytes};
    return 0;
}

static void describe(struct sizes sizes, char *text, size_t capacity)
{
    (void)snprintf(text, capacity, "%u slots of %u bytes", sizes.peers, sizes.bytes);
}

static bool is_slot_used(const struct directory *directory, uint32_t index)
{
    return epoch_of(load_acquire(&slot_at(directory, index)->tenancy)) != 0;
}

static bool is_spent(const struct directory *directory)
{
    for (uint32_t i = 0; i < directory->geometry.sizes.peers; i++) {
        if (is_slot_used(directory, i) && !is_drained(slot_at(directory, i), ring_at(directory, i))) {
            return false;
        }
    }
    return true;
}

static void evict_peers(const struct directory *directory)
{
    ph_evict_lead(directory);
    for (uint32_t i = 0; i < directory->geometry.sizes.peers; i++) {
        word *tenancy = &slot_at(directory, i)->tenancy;
        uint64_t found = load_acquire(tenancy);
        if (ph_is_alive(directory, role_of(i), epoch_of(found)) > 0) {
            compare_and_set(tenancy, found,
                            found + (uint64_t)SENDER_RECORDS * ONE_EPOCH); /* its record stays current */
        }
    }
}

const struct kind ph_mailbox_kind = {"mailbox", "slots",      "PIGEONHL", measure,
                                     describe,  is_slot_used, is_spent,   evict_peers};

int pigeonhole_mailbox_open(const char *where, const pigeonhole_mailbox_options *options, pigeonhole_mailbox **mailbox)
{
    REQUIRE(mailbox);
    pigeonhole_mailbox_options stated = options != NULL ? *options : (pigeonhole_mailbox_options){0};
    struct wanted wanted = {
        .stated = {.peers = stated.senders, .bytes = stated.slot_bytes},
        .defaults = {.peers = DEFAULT_SENDERS, .bytes = DEFAULT_RING_BYTES},
        .unix_group = stated.unix_group,
        .must_exist = stated.must_exist,
        .reserved = stated.reserved,
    };
    struct directory *directory = NULL;
    int result = ph_open(&ph_mailbox_kind, where, &wanted, sizeof **mailbox, &directory);
    *mailbox = (pigeonhole_mailbox *)directory;
    return result;
}

void pigeonhole_mailbox_close(pigeonhole_mailbox *mailbox)
{
    ph_directory_close((struct directory *)mailbox);
}

int pigeonhole_mailbox_delete(const char *where)
{
    return ph_delete(&ph_mailbox_kind, where);
}

const char *pigeonhole_mailbox_path(const pigeonhole_mailbox *mailbox)
{
    return mailbox->directory.path;
}

uint64_t pigeonhole_mailbox_id(const pigeonhole_mailbox *mailbox)
{
    return mailbox->directory.id;
}

pigeonhole_mailbox_options pigeonhole_mailbox_sizes(const pigeonhole_mailbox *mailbox)
{
    struct sizes sizes = mailbox->directory.geometry.sizes;
    return (pigeonhole_mailbox_options){.senders = sizes.peers, .slot_bytes = sizes.bytes};
}
