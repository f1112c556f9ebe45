package io.pigeonhole.platforms;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlatformCheckTest {
    @Test
    void theCheckOfOtherPlatformsPassesOnThisOne(@TempDir Path directory) throws IOException {
        PlatformCheck.run(directory, List.of());
    }
}
