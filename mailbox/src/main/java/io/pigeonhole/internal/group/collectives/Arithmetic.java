package io.pigeonhole.internal.group.collectives;

import io.pigeonhole.group.Reduction;

/** The loops of each {@link Reduction}. Both arrays take the same index, which lets the JIT use vector instructions. */
public final class Arithmetic {
    private Arithmetic() {}

    public static void combine(Reduction reduction, Object result, Object next, int count) {
        if (result instanceof double[] doubles) {
            doubles(reduction, doubles, (double[]) next, count);
        } else if (result instanceof long[] longs) {
            longs(reduction, longs, (long[]) next, count);
        } else if (result instanceof int[] ints) {
            ints(reduction, ints, (int[]) next, count);
        } else if (result instanceof float[] floats) {
            floats(reduction, floats, (float[]) next, count);
        } else {
            bytes(reduction, (byte[]) result, (byte[]) next, count);
        }
    }

    private static void doubles(Reduction reduction, double[] a, double[] b, int count) {
        switch (reduction) {
            case SUM -> {
                for (int i = 0; i < count; i++) {
                    a[i] += b[i];
                }
            }
            case MIN -> {
                for (int i = 0; i < count; i++) {
                    a[i] = Math.min(a[i], b[i]);
                }
            }
            case MAX -> {
                for (int i = 0; i < count; i++) {
                    a[i] = Math.max(a[i], b[i]);
                }
            }
            case PRODUCT -> {
                for (int i = 0; i < count; i++) {
                    a[i] *= b[i];
                }
            }
            case AND, OR, XOR -> throw notIntegers(reduction, "double");
            case MIN_LOCATION, MAX_LOCATION -> {
                for (int i = 0; i < count; i += 2) {
                    if (realWins(reduction, b[i], a[i], b[i + 1] < a[i + 1])) {
                        a[i] = b[i];
                        a[i + 1] = b[i + 1];
                    }
                }
            }
        }
    }

    private static void floats(Reduction reduction, float[] a, float[] b, int count) {
        switch (reduction) {
            case SUM -> {
                for (int i = 0; i < count; i++) {
                    a[i] += b[i];
                }
            }
            case MIN -> {
                for (int i = 0; i < count; i++) {
                    a[i] = Math.min(a[i], b[i]);
                }
            }
            case MAX -> {
                for (int i = 0; i < count; i++) {
                    a[i] = Math.max(a[i], b[i]);
                }
            }
            case PRODUCT -> {
                for (int i = 0; i < count; i++) {
                    a[i] *= b[i];
                }
            }
            case AND, OR, XOR -> throw notIntegers(reduction, "float");
            case MIN_LOCATION, MAX_LOCATION -> {
                for (int i = 0; i < count; i += 2) {
                    if (realWins(reduction, b[i], a[i], b[i + 1] < a[i + 1])) {
                        a[i] = b[i];
                        a[i + 1] = b[i + 1];
                    }
                }
            }
        }
    }

    private static void longs(Reduction reduction, long[] a, long[] b, int count) {
        switch (reduction) {
            case SUM -> {
                for (int i = 0; i < count; i++) {
                    a[i] += b[i];
                }
            }
            case MIN -> {
                for (int i = 0; i < count; i++) {
                    a[i] = Math.min(a[i], b[i]);
                }
            }
            case MAX -> {
                for (int i = 0; i < count; i++) {
                    a[i] = Math.max(a[i], b[i]);
                }
            }
            case PRODUCT -> {
                for (int i = 0; i < count; i++) {
                    a[i] *= b[i];
                }
            }
            case AND -> {
                for (int i = 0; i < count; i++) {
                    a[i] &= b[i];
                }
            }
            case OR -> {
                for (int i = 0; i < count; i++) {
                    a[i] |= b[i];
                }
            }
            case XOR -> {
                for (int i = 0; i < count; i++) {
                    a[i] ^= b[i];
                }
            }
            case MIN_LOCATION, MAX_LOCATION -> {
                for (int i = 0; i < count; i += 2) {
                    if (integerWins(reduction, b[i], a[i], b[i + 1] < a[i + 1])) {
                        a[i] = b[i];
                        a[i + 1] = b[i + 1];
                    }
                }
            }
        }
    }

    private static void ints(Reduction reduction, int[] a, int[] b, int count) {
        switch (reduction) {
            case SUM -> {
                for (int i = 0; i < count; i++) {
                    a[i] += b[i];
                }
            }
            case MIN -> {
                for (int i = 0; i < count; i++) {
                    a[i] = Math.min(a[i], b[i]);
                }
            }
            case MAX -> {
                for (int i = 0; i < count; i++) {
                    a[i] = Math.max(a[i], b[i]);
                }
            }
            case PRODUCT -> {
                for (int i = 0; i < count; i++) {
                    a[i] *= b[i];
                }
            }
            case AND -> {
                for (int i = 0; i < count; i++) {
                    a[i] &= b[i];
                }
            }
            case OR -> {
                for (int i = 0; i < count; i++) {
                    a[i] |= b[i];
                }
            }
            case XOR -> {
                for (int i = 0; i < count; i++) {
                    a[i] ^= b[i];
                }
            }
            case MIN_LOCATION, MAX_LOCATION -> {
                for (int i = 0; i < count; i += 2) {
                    if (integerWins(reduction, b[i], a[i], b[i + 1] < a[i + 1])) {
                        a[i] = b[i];
                        a[i + 1] = b[i + 1];
                    }
                }
            }
        }
    }

    private static void bytes(Reduction reduction, byte[] a, byte[] b, int count) {
        switch (reduction) {
            case SUM -> {
                for (int i = 0; i < count; i++) {
                    a[i] = (byte) (a[i] + b[i]);
                }
            }
            case MIN -> {
                for (int i = 0; i < count; i++) {
                    a[i] = (byte) Math.min(a[i], b[i]);
                }
            }
            case MAX -> {
                for (int i = 0; i < count; i++) {
                    a[i] = (byte) Math.max(a[i], b[i]);
                }
            }
            case PRODUCT -> {
                for (int i = 0; i < count; i++) {
                    a[i] = (byte) (a[i] * b[i]);
                }
            }
            case AND -> {
                for (int i = 0; i < count; i++) {
                    a[i] = (byte) (a[i] & b[i]);
                }
            }
            case OR -> {
                for (int i = 0; i < count; i++) {
                    a[i] = (byte) (a[i] | b[i]);
                }
            }
            case XOR -> {
                for (int i = 0; i < count; i++) {
                    a[i] = (byte) (a[i] ^ b[i]);
                }
            }
            case MIN_LOCATION, MAX_LOCATION -> {
                for (int i = 0; i < count; i += 2) {
                    if (integerWins(reduction, b[i], a[i], b[i + 1] < a[i + 1])) {
                        a[i] = b[i];
                        a[i + 1] = b[i + 1];
                    }
                }
            }
        }
    }

    private static boolean integerWins(Reduction reduction, long value, long best, boolean winsTie) {
        return value == best ? winsTie : (value < best) == (reduction == Reduction.MIN_LOCATION);
    }

    private static boolean realWins(Reduction reduction, double value, double best, boolean winsTie) {
        double chosen = reduction == Reduction.MIN_LOCATION ? Math.min(value, best) : Math.max(value, best);
        return Double.compare(value, best) == 0 ? winsTie : Double.compare(value, chosen) == 0;
    }

    private static IllegalArgumentException notIntegers(Reduction reduction, String type) {
        return new IllegalArgumentException(reduction + " combines bytes, ints or longs, not " + type + "s");
    }
}
