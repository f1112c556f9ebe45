package io.pigeonhole.internal.files;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.GroupPrincipal;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;

/** Who may use a file: its owner alone at first, and then perhaps a group. All by path, so no lock is dropped. */
public final class FileAccess {
    private static final int ROOT = 0;
    private static final FileAttribute<?> PRIVATE_FILE = attribute("rw-------");
    private static final FileAttribute<?> PRIVATE_DIRECTORY = attribute("rwx------");

    private FileAccess() {}

    public static void createPrivateFile(Path path) throws IOException {
        Files.createFile(path, PRIVATE_FILE);
    }

    /** Creates a directory unless it exists. Missing parents get the usual permissions. */
    public static void createPrivateDirectory(Path path) throws IOException {
        if (!Files.isDirectory(path)) {
            Path parent = path.toAbsolutePath().getParent();
            if (parent != null && !Files.isDirectory(parent)) {
                Files.createDirectories(parent);
            }
            Files.createDirectories(path, PRIVATE_DIRECTORY);
        }
    }

    /** Creates a directory, with these empty files and any missing parents. Each appears already shared with the group. */
    public static void createSharedDirectory(Path path, GroupPrincipal group, String... files) throws IOException {
        Path parent = path.getParent();
        if (parent == null || Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        createSharedDirectory(parent, group);
        Path draft = Files.createTempDirectory(parent, ".pigeonhole-");
        try {
            for (String file : files) {
                createPrivateFile(draft.resolve(file));
                share(draft.resolve(file), group);
            }
            share(draft, group);
            Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            for (String file : files) {
                Files.deleteIfExists(draft.resolve(file));
            }
            Files.delete(draft);
            if (!Files.isDirectory(path)) { // or else another creator won
                throw e;
            }
        }
    }

    public static GroupPrincipal group(Path on, String name) throws IOException {
        return on.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByGroupName(name);
    }

    public static boolean isSharedWith(Path path, GroupPrincipal group) throws IOException {
        PosixFileAttributes attributes = view(path).readAttributes();
        return attributes.group().equals(group) && attributes.permissions().contains(PosixFilePermission.GROUP_WRITE);
    }

    public static void share(Path path, GroupPrincipal group) throws IOException {
        if (!isSharedWith(path, group)) {
            try {
                view(path).setGroup(group);
            } catch (NoSuchFileException e) {
                throw e;
            } catch (FileSystemException e) {
                throw new IOException(
                        "this user must be in the group " + group.getName() + " and own " + path + " to share it ("
                                + Failures.ownerAndMode(path) + ")",
                        e);
            }
            view(path)
                    .setPermissions(
                            PosixFilePermissions.fromString(Files.isDirectory(path) ? "rwxrwx---" : "rw-rw----"));
        }
    }

    /** Opens a new file to those who may use the model. */
    public static void copy(Path model, Path path) throws IOException {
        PosixFileAttributes attributes = view(model).readAttributes();
        if (attributes.permissions().contains(PosixFilePermission.GROUP_WRITE)) {
            view(path).setGroup(attributes.group());
        }
        view(path).setPermissions(attributes.permissions());
        if (Host.ownerOf(path) == ROOT) {
            view(path).setOwner(attributes.owner());
        }
    }

    private static PosixFileAttributeView view(Path path) {
        return Files.getFileAttributeView(path, PosixFileAttributeView.class);
    }

    private static FileAttribute<?> attribute(String text) {
        return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(text));
    }
}
