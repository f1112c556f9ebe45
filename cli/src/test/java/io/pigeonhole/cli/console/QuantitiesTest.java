package io.pigeonhole.cli.console;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.TypeConversionException;

class QuantitiesTest {
    @ParameterizedTest
    @CsvSource({"5,PT5S", "5s,PT5S", "500ms,PT0.5S", "1.5s,PT1.5S", "' 2 Min ',PT2M", ".5h,PT30M", "0,PT0S"})
    void readsTimes(String text, Duration expected) {
        assertEquals(expected, Quantities.parseDuration(text));
    }

    @ParameterizedTest
    @ValueSource(strings = {"forever", "99999999999999999999999h"})
    void aTimeBeyondAllWaitingIsForever(String text) {
        assertEquals(Quantities.FOREVER, Quantities.parseDuration(text));
    }

    @ParameterizedTest
    @CsvSource({"4096,4096", "'4,096',4096", "32B,32", "64k,65536", "64 KB,65536", "1MiB,1048576", "0.5Gi,536870912"})
    void readsSizes(String text, long expected) {
        assertEquals(expected, Quantities.parseSize(text));
    }

    @ParameterizedTest
    @CsvSource({"010,10", "'1,000,000',1000000", "1_000,1000", "' 7 ',7"})
    void readsCounts(String text, long expected) {
        assertEquals(expected, Quantities.parseCount(text));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ".", "1,5", "1,5s", "1,024k", "1e3", "5x", "k", "1.2.3"})
    void refusesWhatIsUnclear(String text) {
        assertThrows(TypeConversionException.class, () -> Quantities.parseDuration(text));
        assertThrows(TypeConversionException.class, () -> Quantities.parseSize(text));
        assertThrows(TypeConversionException.class, () -> Quantities.parseCount(text));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-1", "0.3k", "99999999999999g"})
    void refusesImpossibleSizes(String text) {
        assertThrows(TypeConversionException.class, () -> Quantities.parseSize(text));
    }
}
