package io.pigeonhole.bench.report;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RatioPlotTest {
    @TempDir
    Path directory;

    @Test
    void runsOnOneJdkGiveTheirMedianAndBaselinesAreLeftOut() throws IOException {
        String expected = draw(file("one", "17,STREAM,32,best peer,1.0"));
        assertEquals(
                expected,
                draw(
                        file("low", "17,STREAM,32,best peer,0.95"),
                        file("middle", "17,STREAM,32,best peer,1.0"),
                        file("high", "17,STREAM,32,best peer,1.15\n17,STREAM,32,release,3")));
    }

    @Test
    void eachJdkHasALineInEachPanel() throws IOException {
        String svg = draw(
                file("17", "17,STREAM,32,best peer,1.2\n17,ROUND_TRIP_P99,32,best peer,0.9"),
                file("25", "25,STREAM,32,best peer,1.3\n25,ROUND_TRIP_P99,32,best peer,0.8"));
        assertEquals(
                4,
                svg.lines()
                        .filter(line -> line.startsWith("<circle"))
                        .distinct()
                        .count());
    }

    @Test
    void aDamagedFileIsNamed() throws IOException {
        Path file = file("cut", "17,STREAM");
        assertEquals(
                file + " has a damaged row",
                assertThrows(IOException.class, () -> draw(file)).getMessage());
    }

    private Path file(String name, String rows) throws IOException {
        return Files.writeString(directory.resolve(name + ".csv"), Sweep.CSV_HEADINGS + rows + "\n");
    }

    private String draw(Path... files) throws IOException {
        return Files.readString(RatioPlot.draw(List.of(files), directory));
    }
}
