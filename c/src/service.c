#include "service.h"

#include "sizes.h"
#include "sweep.h"

#include <stdio.h>

enum { DEFAULT_CALLERS = 32, DEFAULT_MESSAGE_BYTES = 64 << 10, MAX_MESSAGE_BYTES = 64 << 20 };

static int measure(struct geometry *geometry)
{
    struct sizes sizes = {.peers = geometry->sizes.peers, .bytes = geometry->sizes.bytes};
    TRY(check_range("callers", sizes.peers, MAX_PEERS));
    TRY(check_range("max message bytes", sizes.bytes, MAX_MESSAGE_BYTES));
    *geometry = (struct geometry){sizes, round_up(TABLE_OFFSET + sizeof(struct cell_entry) * sizes.peers, PAGE),
                                  round_up(sizes.bytes + TRAILER_BYTES, PAGE)};
    return 0;
}

static void describe(struct sizes sizes, char *text, size_t capacity)
{
    (void)snprintf(text, capacity, "%u cells for messages of %u bytes", sizes.peers, sizes.bytes);
}

static bool is_cell_used(const struct directory *directory, uint32_t index)
{
    return load_acquire(&cell_at(directory, index).entry->epoch) != 0;
}

static bool is_spent(const struct directory *directory)
{
    (void)directory;
    return true; /* no caller outlives a reboot */
}

const struct kind ph_service_kind = {"service", "cells",      "PIGEONCL", measure,
                                     describe,  is_cell_used, is_spent,   ph_evict_lead};

int pigeonhole_service_open(const char *where, const pigeonhole_service_options *options, pigeonhole_service **service)
{
    REQUIRE(service);
    pigeonhole_service_options stated = options != NULL ? *options : (pigeonhole_service_options){0};
    struct wanted wanted = {
        .stated = {.peers = stated.callers, .bytes = stated.max_message_bytes},
        .defaults = {.peers = DEFAULT_CALLERS, .bytes = DEFAULT_MESSAGE_BYTES},
        .unix_group = stated.unix_group,
        .must_exist = stated.must_exist,
        .reserved = stated.reserved,
    };
    struct directory *directory = NULL;
    int result = ph_open(&ph_service_kind, where, &wanted, sizeof **service, &directory);
    *service = (pigeonhole_service *)directory;
    if (*service != NULL) {
        (*service)->spin_ns = stated.spin_ns;
    }
    return result;
}

void pigeonhole_service_close(pigeonhole_service *service)
{
    ph_directory_close((struct directory *)service);
}

int pigeonhole_service_delete(const char *where)
{
    return ph_delete(&ph_service_kind, where);
}

const char *pigeonhole_service_path(const pigeonhole_service *service)
{
    return service->directory.path;
}

pigeonhole_service_options pigeonhole_service_sizes(const pigeonhole_service *service)
{
    struct sizes sizes = service->directory.geometry.sizes;
    return (pigeonhole_service_options){.callers = sizes.peers, .max_message_bytes = sizes.bytes};
}
