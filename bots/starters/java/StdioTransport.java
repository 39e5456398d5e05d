import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;

/**
 * Talks to the referee on stdin and stdout: one JSON message a line in, and one answer a line out.
 */
final class StdioTransport {
    public static void main(String[] arguments) throws IOException {
        BufferedReader messages = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        // Without the flush after each line, an answer would wait in a buffer.
        boolean flushesLines = true;
        PrintStream answers = new PrintStream(System.out, flushesLines, UTF_8);
        // Only answers may go to stdout, so from here on System.out goes to stderr.
        System.setOut(System.err);

        Json start = Json.parse(messages.readLine());
        Json setup = start.get("setup");
        int you = start.get("you").asInt();
        Bot bot = new Bot();
        answers.println("ready");
        for (String line = messages.readLine(); line != null; line = messages.readLine()) {
            Json message = Json.parse(line);
            if (message.get("type").asString().equals("step")) {
                answers.println(bot.choose(setup, message.get("view"), you));
            }
        }
    }
}
