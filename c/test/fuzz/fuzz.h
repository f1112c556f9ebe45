/* What the fuzz targets share. Each file of this directory is a target for libFuzzer. */
#pragma once

#include <pigeonhole.h>

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define CHECK(condition)                                                                                               \
    ((condition)                                                                                                       \
         ? (void)0                                                                                                     \
         : ((void)fprintf(stderr, "%s:%d: %s (%s)\n", __FILE__, __LINE__, #condition, pigeonhole_error_message()),     \
            abort()))
