/* The claims of every kind of end. */
#include "end.h"

int ph_check_message(const pigeonhole_memory *end, uint32_t tag, bool has_data)
{
    if (!has_data) {
        return FAIL(PIGEONHOLE_BAD_ARGUMENT, "the source is null");
    }
    if (tag > PIGEONHOLE_MAX_TAG) {
        return FAIL(PIGEONHOLE_BAD_ARGUMENT, "the tag must be from 0 to %d, not %u", PIGEONHOLE_MAX_TAG, tag);
    }
    if (is_claiming(end)) {
        return FAIL(PIGEONHOLE_BAD_STATE, "this end of %s has an open claim; commit or abort it first",
                    end->directory->path);
    }
    return 0;
}

static struct claim *find_open(const pigeonhole_claim *handle)
{
    if (handle == NULL || handle->data == NULL || handle->memory == NULL) {
        return NULL;
    }
    struct claim *claim = &handle->memory->claims[handle->serial % CLAIMS];
    return claim->serial == handle->serial && claim->serial != 0 ? claim : NULL;
}

static struct claim finish(pigeonhole_claim *handle, struct claim *open)
{
    struct claim claim = *open;
    open->serial = 0;
    handle->data = NULL;
    handle->capacity = 0;
    return claim;
}

static int has_ended(void)
{
    return FAIL(PIGEONHOLE_BAD_STATE, "the claim has ended; a claim is valid only until its commit or abort");
}

int ph_end_claim(pigeonhole_claim *handle, struct claim *claim)
{
    struct claim *open = find_open(handle);
    if (open == NULL) {
        return has_ended();
    }
    *claim = finish(handle, open);
    return 0;
}

int64_t pigeonhole_commit(pigeonhole_claim *claim, size_t size)
{
    struct claim *open = find_open(claim);
    if (UNLIKELY(open == NULL)) {
        return has_ended();
    }
    if (UNLIKELY(size > open->capacity)) {
        return FAIL(PIGEONHOLE_BAD_ARGUMENT, "the length must be from 0 to the %zu bytes that were claimed, not %zu",
                    open->capacity, size);
    }
    return claim->memory->steps->commit(claim->memory, finish(claim, open), size);
}

void pigeonhole_abort(pigeonhole_claim *claim)
{
    struct claim *open = find_open(claim);
    if (open != NULL) {
        struct claim ended = finish(claim, open);
        if (claim->memory->steps->abort != NULL) {
            claim->memory->steps->abort(claim->memory, ended);
        }
    }
}

void ph_abort_own_claim(pigeonhole_memory *end)
{
    pigeonhole_claim handle = {.data = end, .memory = end, .serial = end->claims[OWN_CLAIM].serial};
    pigeonhole_abort(&handle);
}
