package dev.caravan.cli;

import static java.util.Objects.requireNonNull;

import dev.caravan.cli.acl.AclCommands;
import dev.caravan.cli.alloc.AllocCommands;
import dev.caravan.cli.audit.AuditCommand;
import dev.caravan.cli.command.CliCommand;
import dev.caravan.cli.command.Group;
import dev.caravan.cli.deployment.DeploymentCommands;
import dev.caravan.cli.eval.EvalCommands;
import dev.caravan.cli.events.EventsCommand;
import dev.caravan.cli.history.HistoryCommand;
import dev.caravan.cli.job.JobCommands;
import dev.caravan.cli.migration.ImportCommand;
import dev.caravan.cli.namespace.NamespaceCommands;
import dev.caravan.cli.node.NodeCommands;
import dev.caravan.cli.operator.AgentInfo;
import dev.caravan.cli.operator.OperatorCommands;
import dev.caravan.cli.plugin.PluginCommands;
import dev.caravan.cli.service.ServiceCommands;
import dev.caravan.cli.stack.StackCommands;
import dev.caravan.cli.terminal.Terminal;
import dev.caravan.cli.variable.VariableCommands;
import dev.caravan.cli.volume.VolumeCommands;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** All the commands. Inspecting a command's class is most of a short run's time, so only those named are built. */
final class CommandTree {
    private static final Group ROOT = new Group(
            "caravan",
            "Runs workloads on a cluster. It takes Nomad's job files, verbs, flags and NOMAD_* variables.",
            List.of(
                    EventsCommand.class,
                    HistoryCommand.class,
                    AuditCommand.class,
                    AgentInfo.class,
                    ImportCommand.class,
                    MonitorCommand.class,
                    CompletionCommand.class,
                    VersionCommand.class),
            List.of(
                    JobCommands.GROUP,
                    StackCommands.GROUP,
                    AllocCommands.GROUP,
                    NodeCommands.GROUP,
                    DeploymentCommands.GROUP,
                    EvalCommands.GROUP,
                    ServiceCommands.GROUP,
                    VolumeCommands.GROUP,
                    PluginCommands.GROUP,
                    NamespaceCommands.GROUP,
                    VariableCommands.GROUP,
                    AclCommands.GROUP,
                    OperatorCommands.OPERATOR,
                    OperatorCommands.SERVER,
                    OperatorCommands.SYSTEM));

    /** The launcher starts these from other jars. They are here for the help and for completion. */
    private static final List<Group> LAUNCHED = List.of(
            Group.of("dev", "Start a whole cluster on this machine, and run the given job files."),
            Group.of("agent", "Join a cluster as a node, and run its tasks."),
            Group.of("train", "Make the caches that let Caravan start faster."),
            Group.of("simulate", "Join a cluster as many pretend nodes."),
            Group.of("bench", "Measure a throw-away cluster on this machine."),
            Group.of("test", "In a checkout: check the format, lint, and run every test."));

    private static final String FOOTER = """

            Getting started:
              caravan dev examples/hello.nomad.hcl
              caravan job status hello
              caravan alloc logs -job hello

            Commands that call a cluster take these, as flags or as variables:
              -address NOMAD_ADDR          -namespace NOMAD_NAMESPACE
              -token NOMAD_TOKEN           -region NOMAD_REGION
              -ca-cert NOMAD_CACERT        -client-cert NOMAD_CLIENT_CERT
              -ca-path NOMAD_CAPATH        -client-key NOMAD_CLIENT_KEY
              -tls-server-name NOMAD_TLS_SERVER_NAME
              -tls-skip-verify NOMAD_SKIP_VERIFY
              -no-color NOMAD_CLI_NO_COLOR -force-color NOMAD_CLI_FORCE_COLOR""";

    private CommandTree() {}

    /** Rewrites Nomad's top-level shortcuts, such as {@code run} for {@code job run}. */
    static List<String> expandShortcut(List<String> arguments) {
        String first = arguments.isEmpty() ? "" : arguments.getFirst();
        List<String> rest = arguments.stream().skip(1).toList();
        return switch (first) {
            case "run", "plan", "validate", "status", "stop", "inspect", "init", "action" ->
                joined(List.of("job", first), rest);
            case "logs", "exec", "fs" -> joined(List.of("alloc", first), rest);
            case "-v", "-version", "--version" -> List.of("version");
            case "help" -> joined(rest, List.of("-help"));
            default -> arguments;
        };
    }

    static CommandLine leadingTo(List<String> arguments, Terminal terminal) {
        CommandLine root = build(ROOT, arguments, terminal);
        root.getCommandSpec().usageMessage().footer(FOOTER);
        return root;
    }

    static CommandLine whole(Terminal terminal) {
        return build(ROOT, List.of(), terminal);
    }

    private static CommandLine build(Group group, List<String> arguments, Terminal terminal) {
        CommandSpec spec = CommandSpec.wrapWithoutInspection(terminal).name(group.name());
        spec.usageMessage()
                .description(group.summary())
                .commandListHeading("%nCommands:%n")
                .width(100);
        spec.addOption(
                OptionSpec.builder("-h", "-help").usageHelp(true).hidden(true).build());
        CommandLine line = new CommandLine(spec).setExecutionStrategy(CommandTree::execute);
        String next = arguments.isEmpty() ? "" : arguments.getFirst();
        for (Group child : group.groups()) {
            if (child.name().equals(next)) {
                return line.addSubcommand(build(child, arguments.subList(1, arguments.size()), terminal));
            }
        }
        for (Class<? extends CliCommand> command : group.commands()) {
            if (requireNonNull(command.getAnnotation(Command.class)).name().equals(next)) {
                return line.addSubcommand(command);
            }
        }
        if (group.equals(ROOT)) {
            LAUNCHED.forEach(child -> line.addSubcommand(build(child, List.of(), terminal)));
        }
        group.groups().forEach(child -> line.addSubcommand(build(child, List.of(), terminal)));
        group.commands().forEach(line::addSubcommand);
        return line;
    }

    /** A group named without one of its commands prints its help, as a mistake. */
    private static int execute(CommandLine.ParseResult parsed) {
        CommandLine last = parsed.asCommandLineList().getLast();
        if (last.isUsageHelpRequested() || last.getCommandSpec().userObject() instanceof CliCommand) {
            return new CommandLine.RunLast().execute(parsed);
        }
        last.usage(last.getErr(), last.getColorScheme());
        return 1;
    }

    private static List<String> joined(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
