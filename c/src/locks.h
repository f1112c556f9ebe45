/*
 * The bytes of `locks`, from docs/format.md. Each end opens the file for itself and takes open-file-description locks,
 * which exclude threads as well as processes, and which no stray close can drop.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/** The role of a receiver, a responder or a publisher. */
enum { LEAD_ROLE = 0, ROLES = 1 << 16, STANDBY_BYTES = 16 };

#define RESET_BYTE UINT64_C(0)
#define PRESENCE_START (UINT64_C(1) << 62)
#define PRESENCE_BYTES (UINT64_C(1) << 61)

/** The role of a slot, a cell or a seat. */
static inline uint32_t role_of(uint32_t index)
{
    return 1 + index;
}

static inline uint64_t owner_byte(uint32_t role)
{
    return 1 + (uint64_t)role;
}

static inline uint64_t alive_byte(uint32_t role, uint64_t epoch)
{
    return (UINT64_C(1) << 56) + ((uint64_t)role << 40) + epoch % (UINT64_C(1) << 40);
}

uint64_t ph_name_byte(const char *name);

/** The first of the bytes for those who wait for a name, or with "" for the lead role. */
uint64_t ph_standby_byte(const char *name);

/** Takes an F_RDLCK or an F_WRLCK. Returns 1, or 0 if another holds it. */
int ph_try_lock(int locks, short type, uint64_t start, uint64_t bytes);

/** With 0 bytes, unlocks all from `start` on. */
void ph_unlock(int locks, uint64_t start, uint64_t bytes);

/** Returns 1 if anyone, in this process too, has a write lock in the range, or else 0. */
int ph_is_locked(int locks, uint64_t start, uint64_t bytes);
