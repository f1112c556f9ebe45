package io.pigeonhole.internal.platform;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Windows, where Java shows no inode and no boot id, and a mapped file can be renamed but not deleted or cut short.
 *
 * <p>Its locks are mandatory: a locked byte cannot be read or written. So only bytes past a file's end are ever locked.
 */
final class WindowsPlatform implements Platform {
    private static final Pattern RESERVED_CHARACTER = Pattern.compile("[\\\\:*?\"<>|\\x00-\\x1f]|[. ]$");
    private static final Pattern DEVICE = Pattern.compile("(?i)(CON|PRN|AUX|NUL|COM[1-9]|LPT[1-9]) *(\\..*)?");

    private final Path temporary;
    private final Trash trash;
    private final FileMarks marks = new FileMarks();

    WindowsPlatform(Path temporary) {
        this(temporary, Files::deleteIfExists);
    }

    WindowsPlatform(Path temporary, Trash.Unlink unlink) {
        this.temporary = temporary;
        this.trash = new Trash(temporary.resolve("pigeonhole.deleted"), unlink);
    }

    /** Only some versions have Unix-domain sockets, and Wine has none, so no test could run them. */
    @Override
    public boolean hasBells() {
        return false;
    }

    @Override
    public boolean hasUnixPermissions() {
        return false;
    }

    /** Each user has a temporary folder that others cannot read. */
    @Override
    public Path defaultDirectory() {
        return temporary.resolve("pigeonhole");
    }

    @Override
    public boolean isForeign(Path directory) {
        return false;
    }

    @Override
    public @Nullable String faultOfName(String name) {
        if (RESERVED_CHARACTER.matcher(name).find()) {
            return "on Windows a name cannot have any of \\ : * ? \" < > | or a control character,"
                    + " or end in a dot or a space";
        }
        return DEVICE.matcher(name).matches() ? "on Windows that is the name of a device" : null;
    }

    @Override
    public UUID bootId() {
        return NO_BOOT_ID;
    }

    @Override
    public boolean isInMemory(Path file) {
        return false;
    }

    @Override
    public @Nullable Object keyOf(Path file) throws IOException {
        return marks.of(file);
    }

    @Override
    public long inodeOf(Path file) {
        return 0;
    }

    /** Here a move refuses a name that is taken. A link would leave the draft's name on a file that is mapped. */
    @Override
    public void putInPlace(Path draft, Path target) throws IOException {
        Files.move(draft, target);
    }

    @Override
    public void replace(Path draft, Path target) throws IOException {
        delete(target);
        putInPlace(draft, target);
    }

    @Override
    public void delete(Path path) throws IOException {
        trash.discard(path);
    }

    @Override
    public boolean mayEmpty(Path file) {
        return false;
    }

    @Override
    public void finishDeletes() {
        trash.empty();
    }
}
