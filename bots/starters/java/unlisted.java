/** A bot that has yet to learn its game's actions. To debug, use System.err.println. */
final class Bot {
    /**
     * Answers with a legal action. This game does not list them, so read its rules.
     * step.get("view") is all that this bot can see.
     */
    String choose(Json setup, Json step, int you) {
        return "pass";
    }
}
