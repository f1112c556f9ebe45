package io.pigeonhole.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pigeonhole.cli.console.Failure;
import io.pigeonhole.cli.console.Quantities;
import io.pigeonhole.cli.console.StandardStream;
import io.pigeonhole.cli.mailbox.CallCommand;
import io.pigeonhole.cli.mailbox.ListCommand;
import io.pigeonhole.cli.mailbox.PeekCommand;
import io.pigeonhole.cli.mailbox.PublishCommand;
import io.pigeonhole.cli.mailbox.ReceiveCommand;
import io.pigeonhole.cli.mailbox.RemoveCommand;
import io.pigeonhole.cli.mailbox.SendCommand;
import io.pigeonhole.cli.mailbox.SkipCommand;
import io.pigeonhole.cli.mailbox.StatCommand;
import io.pigeonhole.cli.mailbox.SubscribeCommand;
import io.pigeonhole.cli.run.RunCommand;
import io.pigeonhole.cli.trial.BenchCommand;
import io.pigeonhole.cli.trial.DemoCommand;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ResourceBundle;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point: parses the arguments, runs a command, and turns its failure into one line and an exit code. */
@Command(
        name = "pigeonhole",
        scope = ScopeType.INHERIT,
        mixinStandardHelpOptions = true,
        versionProvider = Pigeonhole.Version.class,
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpWidth = 100,
        parameterListHeading = "%n",
        commandListHeading = "%nCommands:%n",
        footerHeading = "%nExamples:%n",
        description = "Messages between processes on one host, through shared memory.",
        subcommands = {
            DemoCommand.class,
            SendCommand.class,
            ReceiveCommand.class,
            CallCommand.class,
            PublishCommand.class,
            SubscribeCommand.class,
            ListCommand.class,
            StatCommand.class,
            PeekCommand.class,
            SkipCommand.class,
            RemoveCommand.class,
            RunCommand.class,
            BenchCommand.class
        },
        footer = {
            "  pigeonhole demo",
            "  echo 'buy 100' | pigeonhole send orders",
            "  pigeonhole stat orders",
            "  pigeonhole receive orders --count 1",
            "  pigeonhole send --help",
            "",
            "bin/pigeonhole also has record, replay, bridge-from and bridge-into, which come in a jar of their own.",
            "",
            "Exit codes: 0 success, 1 failure, 2 bad arguments, 3 timed out, 4 busy, 5 no such mailbox, service or topic."
        })
public final class Pigeonhole {
    /** What the JVM puts in an argument for bytes that the locale cannot decode. */
    private static final char UNDECODABLE = 0xFFFD;

    private Pigeonhole() {}

    public static void main(String[] args) {
        run(args);
    }

    /** Runs the command, with any subcommands that another jar adds, and exits. */
    public static void run(String[] args, Class<?>... added) {
        if (StandardStream.ERROR.isClosed()) {
            System.setErr(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
        }
        int code;
        try {
            checkDecoded(args);
            code = args.length == 0 ? printUsage() : commandLine(added).execute(args);
        } catch (RuntimeException
                | OutOfMemoryError
                | InternalError e) { // the last is how the JVM reports a truncated mapping
            code = Failure.report(e);
        }
        System.exit(code);
    }

    private static CommandLine commandLine(Class<?>... added) {
        CommandLine line = new CommandLine(new Pigeonhole());
        for (Class<?> command : added) {
            line.addSubcommand(command);
        }
        line.addSubcommand(new HelpCommand())
                .setExpandAtFiles(false)
                .registerConverter(Duration.class, Quantities::parseDuration)
                .registerConverter(long.class, Quantities::parseCount)
                .registerConverter(Long.class, Quantities::parseCount)
                .setOut(new PrintWriter(StandardStream.OUTPUT.isClosed() ? System.err : System.out, true, UTF_8))
                .setParameterExceptionHandler((e, args) -> Failure.report(badArguments(e)))
                .setExecutionExceptionHandler((e, command, parsed) -> Failure.report(e));
        line.getSubcommands().computeIfPresent("run", (name, run) -> run.setStopAtPositional(true));
        return line;
    }

    private static int printUsage() {
        commandLine().usage(System.err);
        return Failure.USAGE;
    }

    private static void checkDecoded(String[] args) {
        for (String arg : args) {
            if (arg.indexOf(UNDECODABLE) >= 0) {
                throw Failure.usage("the argument '" + arg + "' is not text in this locale's encoding;"
                        + " use UTF-8, and set LC_ALL=C.UTF-8");
            }
        }
    }

    private static Failure badArguments(ParameterException e) {
        CommandLine command = e.getCommandLine();
        String why = String.valueOf(e.getMessage());
        if (e instanceof UnmatchedArgumentException unmatched && !unmatched.isUnknownOption()) {
            if (command.getParent() == null) {
                why = "'" + unmatched.getUnmatched().get(0) + "' is not a command";
            } else if (command.getCommand() instanceof SendCommand) {
                why = "messages come from standard input, as in: echo hello | pigeonhole send orders";
            }
        }
        return Failure.usage(why + "; see '" + command.getCommandSpec().qualifiedName() + " --help'");
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "pigeonhole "
                        + ResourceBundle.getBundle("io.pigeonhole.cli.build").getString("version")
            };
        }
    }
}
