import java.util.Locale;

/** A step to the next cell. */
enum Move {
    UP(-1, 0),
    LEFT(0, -1),
    DOWN(1, 0),
    RIGHT(0, 1);

    final int down;
    final int right;

    Move(int down, int right) {
        this.down = down;
        this.right = right;
    }

    static Move ofWord(String word) {
        return valueOf(word.toUpperCase(Locale.ROOT));
    }

    /** What the referee calls this move. */
    String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
