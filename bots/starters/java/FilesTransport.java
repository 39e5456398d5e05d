import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Talks to the referee through two files: java FilesTransport -i METADATA -o ACTIONS */
final class FilesTransport {
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path metadata = Path.of(arguments[1]);
        Path actions = Path.of(arguments[3]);
        Bot bot = new Bot();
        int answeredStep = -1;
        while (true) {
            Json maze = Json.parse(Files.readString(metadata));
            int step = maze.get("step").asInt();
            if (step != answeredStep) {
                // A file bot is always the first of `bots`.
                String action = bot.choose(maze, maze, 0);
                Files.write(actions, List.of(action), CREATE, APPEND);
                answeredStep = step;
            }
            // Sleeping is on the clock, so keep it short.
            Thread.sleep(1);
        }
    }
}
