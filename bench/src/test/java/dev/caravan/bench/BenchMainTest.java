package dev.caravan.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BenchMainTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        place --nodes 0               | 2 | is not a whole number from 1
        place --nodes 10              | 2 | raise --nodes
        place --jobs 5 --compare      | 2 | multiples of 10
        soak --duration soon          | 2 | is not a duration
        watch --dir /no/such/folder   | 1 | choose another with --dir
        overload --help               | 0 | (default: 30s)
        """)
    void answersWithoutStartingACluster(String arguments, int exitCode, String said) {
        StringWriter output = new StringWriter();
        PrintWriter writer = new PrintWriter(output, true);

        assertThat(BenchMain.commandLine().setOut(writer).setErr(writer).execute(arguments.split(" ")))
                .isEqualTo(exitCode);
        assertThat(output.toString()).contains(said);
    }
}
