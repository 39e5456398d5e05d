import java.util.List;
import java.util.Random;

/** A bot that plays any legal action. To debug, use System.err.println. */
final class Bot {
    private final Random random = new Random();

    /** Answers with one of the step's actions. step.get("view") is all that this bot can see. */
    String choose(Json setup, Json step, int you) {
        List<Json> actions = step.get("actions").items();
        return actions.get(random.nextInt(actions.size())).asString();
    }
}
